package io.seawall.spring.internal.keys;

import org.jspecify.annotations.Nullable;

/** A part of a key that would go by a bare text, with the class that keeps it apart from others with that text. */
record Named(Class<?> type, String bare) {

    /** Returns the bare text, if this could be the text of a key of this type. */
    static @Nullable String bareIn(String text, Class<?> type) {
        String start = type.getName() + "[";
        return text.startsWith(start) && text.endsWith("]")
                ? Texts.stringIn(text.substring(start.length(), text.length() - 1))
                : null;
    }

    String text() {
        return type.getName() + "[" + Texts.part(bare) + "]";
    }
}
