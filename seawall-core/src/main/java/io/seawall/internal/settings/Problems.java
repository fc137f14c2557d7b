package io.seawall.internal.settings;

import io.seawall.SettingsException;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with a layer, so that one message names all of it. */
final class Problems {
    private final SortedSet<String> lines = new TreeSet<>();

    /** Leaves the value out: under a name that is not Seawall's, it may be a password. */
    void badName(String typed, String fix) {
        lines.add(Spelling.quote(typed) + ": " + fix);
    }

    void badValue(Name name, @Nullable Object value, String fix) {
        lines.add(Spelling.quote(name) + " = " + show(name.setting(), value) + ": " + fix);
    }

    static String show(Setting setting, @Nullable Object value) {
        return Spelling.quote(
                setting == Setting.HOT_STORE_URI ? Spelling.withoutPassword(String.valueOf(value)) : value);
    }

    void throwIfAny() {
        if (!lines.isEmpty()) {
            throw new SettingsException("These settings were refused:\n  " + String.join("\n  ", lines));
        }
    }
}
