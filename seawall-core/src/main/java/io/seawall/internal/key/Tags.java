package io.seawall.internal.key;

import io.seawall.spi.Group;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Gives tags the text that they are stored and invalidated under. */
public final class Tags {
    private Tags() {}

    /** Returns the distinct texts of these tags. One that is null or blank could never be invalidated, and is left out. */
    public static List<String> textsOf(Collection<String> some, Collection<String> more) {
        if (some.isEmpty() && more.isEmpty()) {
            return List.of();
        }
        return Stream.concat(some.stream(), more.stream())
                .filter(tag -> tag != null && !tag.isBlank())
                .map(KeyFormat::bounded)
                .distinct()
                .toList();
    }

    public static Group groupOf(String tag) {
        if (tag.isBlank()) {
            throw new IllegalArgumentException("A tag cannot be blank. Give a text such as product:42");
        }
        return Group.ofTag(KeyFormat.bounded(tag));
    }
}
