package io.seawall.internal.support;

import io.seawall.spi.EntryKey;
import java.util.regex.Pattern;

/** Puts users' text into messages so that it cannot forge a log line or steer a terminal. */
public final class Text {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Text() {}

    public static String quote(String text) {
        return "'"
                + UNPRINTABLE
                        .matcher(text)
                        .replaceAll(found ->
                                String.format("\\\\u%04x", found.group().codePointAt(0)))
                + "'";
    }

    public static String describe(EntryKey key) {
        return "key " + quote(key.text()) + " of cache " + quote(key.cache());
    }
}
