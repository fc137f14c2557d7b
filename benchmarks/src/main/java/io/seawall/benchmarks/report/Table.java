package io.seawall.benchmarks.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** One scenario's results. */
public final class Table {
    private final String title;
    private final List<String> columns;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String title, String... columns) {
        this.title = title;
        this.columns = List.of(columns);
    }

    /** Adds a row. A duration is shown in milliseconds. */
    public void add(Object... cells) {
        rows.add(Arrays.stream(cells).map(Table::format).toList());
    }

    /** Returns a cell that shows two values. */
    public static String pair(Object first, Object second) {
        return format(first) + " / " + format(second);
    }

    @Override
    public String toString() {
        return title + "\n\n" + line(columns) + "|---" + "|--:".repeat(columns.size() - 1) + "|\n"
                + rows.stream().map(Table::line).collect(Collectors.joining());
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private static String format(Object cell) {
        if (cell instanceof Duration time) {
            return format(time.toNanos() / 1e6);
        }
        if (cell instanceof Double number) {
            return String.format(Locale.ROOT, number >= 100 ? "%,.0f" : number >= 10 ? "%.1f" : "%.2f", number);
        }
        return cell instanceof Number count ? String.format(Locale.ROOT, "%,d", count.longValue()) : cell.toString();
    }
}
