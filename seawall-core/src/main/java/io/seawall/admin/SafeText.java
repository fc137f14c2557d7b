package io.seawall.admin;

import io.seawall.spi.EntryKey;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts users' text into messages so that it cannot forge a log line or steer a terminal. */
public final class SafeText {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private SafeText() {}

    /** Writes what a terminal would act on, or hide, as the escapes of Java and JSON. */
    public static String printable(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> found.group()
                        .chars()
                        .mapToObj(unit -> String.format("\\\\u%04x", unit))
                        .collect(Collectors.joining()));
    }

    public static String quote(String text) {
        return "'" + printable(text) + "'";
    }

    public static String describe(EntryKey key) {
        return "key " + quote(key.text()) + " of cache " + quote(key.cache());
    }
}
