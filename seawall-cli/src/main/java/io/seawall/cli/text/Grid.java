package io.seawall.cli.text;

import io.seawall.admin.SafeText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Rows of text in aligned columns. No cell can steer the terminal, and Chinese takes two places for a character. */
public final class Grid {
    private static final Pattern WIDE =
            Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\u3000-\\u303F\\uFF01-\\uFF60]");

    private final List<List<String>> rows = new ArrayList<>();

    public Grid(String... headings) {
        if (headings.length > 0) {
            add((Object[]) headings);
        }
    }

    public Grid add(Object... cells) {
        rows.add(Arrays.stream(cells).map(Grid::textOf).toList());
        return this;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], widthOf(row.get(column)));
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                line.append(row.get(column)).append(" ".repeat(widths[column] - widthOf(row.get(column)) + 2));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }

    private static String textOf(Object cell) {
        if (cell instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
        if (cell instanceof Number number) {
            boolean small = cell instanceof Double && number.doubleValue() < 10;
            return String.format(Locale.ROOT, small ? "%.1f" : "%,.0f", number.doubleValue());
        }
        return SafeText.printable(cell.toString());
    }

    private static int widthOf(String text) {
        return text.codePointCount(0, text.length())
                + (int) WIDE.matcher(text).results().count();
    }
}
