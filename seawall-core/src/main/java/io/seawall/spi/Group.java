package io.seawall.spi;

import java.util.List;
import java.util.stream.Stream;

/**
 * Values that one change can end together, however many they are. The store keeps a <em>marker</em> for each group,
 * with the time of its last change, and a value is current only if its load began after that.
 *
 * @param cache a cache's name, or empty text for tags
 * @param name a {@linkplain EntryKey#scope() scope} of that cache, or a tag; empty text for all of them
 */
public record Group(String cache, String name) {
    /** Every value that has a tag. */
    public static final Group ALL_TAGGED = new Group("", "");

    public static Group ofCache(String cache) {
        return new Group(cache, "");
    }

    public static Group ofTag(String tag) {
        return new Group("", tag);
    }

    /** Returns the groups that every value of a key is in. */
    public static List<Group> around(EntryKey key) {
        String scope = key.scope();
        return scope.isEmpty()
                ? List.of(ofCache(key.cache()))
                : List.of(ofCache(key.cache()), new Group(key.cache(), scope));
    }

    /** Returns the groups that a value is in because of its tags, of which it has at least one. */
    public static List<Group> ofTags(List<String> tags) {
        return Stream.concat(Stream.of(ALL_TAGGED), tags.stream().map(Group::ofTag))
                .toList();
    }

    /** Returns whether this is one tag. */
    public boolean isTag() {
        return cache.isEmpty() && !name.isEmpty();
    }
}
