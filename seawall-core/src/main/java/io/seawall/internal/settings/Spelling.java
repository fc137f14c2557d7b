package io.seawall.internal.settings;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tidies what people type, and writes values back for them to read. */
final class Spelling {
    /** A decimal number, short enough that arithmetic on it is cheap. */
    static final String NUMBER = "\\d{1,20}(?:\\.\\d{1,30})?|\\.\\d{1,30}";

    private static final int LONGEST_QUOTE = 200;
    private static final Pattern BLANKS = Pattern.compile("[\\s\\uFEFF]");
    private static final Pattern SEPARATORS = Pattern.compile("[-_.]");

    private Spelling() {}

    /** Returns the value in lower case, with plain characters for full-width ones and no spaces at its ends. */
    static String plain(Object value) {
        String text = value instanceof Double number && Double.isFinite(number)
                ? BigDecimal.valueOf(number).toPlainString()
                : value instanceof Enum<?> constant ? constant.name() : value.toString();
        return Normalizer.normalize(text, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
    }

    /** Returns what all spellings of a word share: {@code maxStale} and {@code MAX-STALE} give the same. */
    static String fold(Object word) {
        return SEPARATORS.matcher(BLANKS.matcher(plain(word)).replaceAll("")).replaceAll("");
    }

    /** Writes a parsed value as a person would type it. */
    static String print(@Nullable Object value) {
        if (value instanceof Duration duration) {
            return Durations.print(duration);
        } else if (value instanceof Double share) {
            return BigDecimal.valueOf(share)
                            .movePointRight(2)
                            .stripTrailingZeros()
                            .toPlainString() + "%";
        } else if (value instanceof Enum<?> constant) {
            return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
        } else if (value instanceof List<?> keys) {
            return KeyLists.print(keys);
        }
        return value == null ? "" : value.toString();
    }

    /** Hides the places where a URI, even a malformed one, can hold a password. */
    static String withoutPassword(String uri) {
        return uri.replaceFirst("(?is)(password=).*", "$1***").replaceFirst("(?s)^([\\w+-]+://)?.*@", "$1***@");
    }

    /** Quotes a person's text for a message: on one line, of bounded length, and with no URI's password. */
    static String quote(@Nullable Object value) {
        String text = String.valueOf(value);
        text = text.contains("://") ? withoutPassword(text) : text;
        text = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return '"' + text.replaceAll("\\R|\\p{Cntrl}", " ") + '"';
    }
}
