package io.seawall.spring.internal.keys;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Quotes and escapes, which keep a string apart from the text of a key that has several parts. */
final class Texts {
    private static final Pattern COMPOUND_START = Pattern.compile(
            "\\\\*+(?:(?:List|Optional|[\\w.$]*[.$][A-Z$][\\w$]*)?\\[|\\{|(?:Date|SqlDate|SqlTime|Timestamp)\\()");

    /** What {@code Object.toString} gives for a class in a package, a lambda or an array. */
    private static final Pattern IDENTITY =
            Pattern.compile("(?:[.$\\[][A-Z][\\w$/]*+|;)@[0-9a-f]{5,8}(?![\\w@-]|\\.\\w)");

    private Texts() {}

    /** Writes a string as a whole key: as it is, or after a backslash if it could be taken for a compound key. */
    static String whole(String string) {
        return looksCompound(string) ? '\\' + string : string;
    }

    /** The reverse of {@link #whole}. */
    static String unescaped(String text) {
        return text.startsWith("\\") && looksCompound(text) ? text.substring(1) : text;
    }

    /** Writes a string as a part of a key, so that {@code "42"} is the same as {@code 42}. */
    static String part(String string) {
        return isLiteral(string) ? string : quoted(string);
    }

    /** The reverse of {@link #part}; null for any other text. */
    static @Nullable String stringIn(String part) {
        if (!part.startsWith("\"")) {
            return isLiteral(part) ? part : null;
        }
        StringBuilder string = new StringBuilder(part.length());
        for (int i = 1; i < part.length() - 1; i++) {
            string.append(part.charAt(part.charAt(i) == '\\' ? ++i : i));
        }
        return string.toString();
    }

    static String quoted(String string) {
        return '"' + string.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    static boolean showsAnIdentity(String shown) {
        return shown.indexOf('@') >= 0 && IDENTITY.matcher(shown).find();
    }

    /** Stands for a text that must not be shown. */
    static String digest(Class<?> type, String text) {
        return type.getName() + "[#" + hashOf(text) + "]";
    }

    static String hashOf(String text) {
        ByteBuffer chars = ByteBuffer.allocate(2 * text.length());
        chars.asCharBuffer().put(text);
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(chars.array());
            return HexFormat.of().formatHex(digest, 0, 20);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    private static boolean isLiteral(String string) {
        int start = string.startsWith("-") ? 1 : 0;
        if (string.length() == start || (string.charAt(start) == '0' && string.length() > 1)) {
            return false;
        }
        for (int i = start; i < string.length(); i++) {
            if (string.charAt(i) < '0' || string.charAt(i) > '9') {
                return string.equals("true") || string.equals("false");
            }
        }
        return true;
    }

    /** A JSON object, and what {@code List.toString} gives, do not look compound, and so need no escape. */
    private static boolean looksCompound(String string) {
        if (string.isEmpty()
                || "]})".indexOf(string.charAt(string.length() - 1)) < 0
                || !COMPOUND_START.matcher(string).lookingAt()) {
            return false;
        }
        boolean inQuotes = false;
        for (int i = 0; i < string.length(); i++) {
            char next = string.charAt(i);
            if (inQuotes && next == '\\') {
                i++;
            } else if (next == '"') {
                inQuotes = !inQuotes;
            } else if (!inQuotes && (string.startsWith(", ", i) || string.startsWith("\":", i - 1))) {
                return false;
            }
        }
        return true;
    }
}
