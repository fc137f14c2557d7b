package io.seawall.testing.history;

import io.seawall.KeyCodec;
import io.seawall.spi.EntryKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each version of each row is like. It follows from the two numbers, so a history need not record it. */
public final class Rows {
    /** Gives a key in a scope the text that puts it there. */
    public static final KeyCodec<Integer> KEYS = new KeyCodec<>() {
        @Override
        public String text(Integer key) {
            String scope = scopeOf(key);
            return (scope.isEmpty() ? "" : EntryKey.scopeNamed(scope)) + key;
        }

        @Override
        public Integer parse(String text) {
            return Integer.valueOf(text.substring(text.lastIndexOf('>') + 1));
        }
    };

    private Rows() {}

    /** Some versions are deletions, so that "there is none" is cached too. Every third row starts as one. */
    static boolean isDeletion(int key, int version) {
        return key % 3 == 2 ? version % 2 == 0 : version % 8 == 7;
    }

    static @Nullable Row of(int key, int version, long source) {
        return isDeletion(key, version) ? null : new Row(key, version, source);
    }

    /** Odd keys are in one of two scopes. For the others this is empty text. */
    static String scopeOf(int key) {
        return key % 2 == 0 ? "" : "tenant" + key / 2 % 2;
    }

    static List<String> tagsOf(int key, int version) {
        return tagsOf(key, of(key, version, 0));
    }

    /** Most rows have a tag of their own, and one that neighbours share and that only the loaded row shows. */
    static List<String> tagsOf(int key, @Nullable Row row) {
        if (row == null) {
            return List.of("row:" + key);
        }
        return row.version() % 5 == 4
                ? List.of()
                : List.of("row:" + key, "shelf:" + key / 4 + ":" + (key + row.version() / 2) % 2);
    }
}
