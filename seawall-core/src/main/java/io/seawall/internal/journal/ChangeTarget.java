package io.seawall.internal.journal;

import io.seawall.spi.EntryKey;
import io.seawall.spi.Group;
import io.seawall.spi.StoreClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a change ends: one key's value, or a group of values. */
public sealed interface ChangeTarget {
    /** Returns its cache, or empty text for a tag. Too many changes in one of these become one change to all of it. */
    String cache();

    /** Returns whether a store that may have lost changes to these keys may have lost one to this target. */
    boolean isAffected(Predicate<EntryKey> keys);

    CompletableFuture<Void> invalidate(StoreClient store, long settle);

    static ChangeTarget of(EntryKey key) {
        return new OfKey(key);
    }

    static ChangeTarget of(Group group) {
        return new OfGroup(group);
    }

    static ChangeTarget allOf(String cache) {
        return of(Group.ofCache(cache));
    }

    /** Returns every target whose change ends a key's value, apart from the value's tags. */
    static List<ChangeTarget> around(EntryKey key) {
        return Stream.concat(Group.around(key).stream().map(ChangeTarget::of), Stream.of(of(key)))
                .toList();
    }

    /** Returns every target whose change ends a value with these tags. */
    static List<ChangeTarget> ofTags(List<String> tags) {
        return Group.ofTags(tags).stream().map(ChangeTarget::of).toList();
    }

    /** One key. */
    record OfKey(EntryKey key) implements ChangeTarget {
        @Override
        public String cache() {
            return key.cache();
        }

        @Override
        public boolean isAffected(Predicate<EntryKey> keys) {
            return keys.test(key);
        }

        @Override
        public CompletableFuture<Void> invalidate(StoreClient store, long settle) {
            return store.invalidate(key, settle);
        }
    }

    /** A cache, a scope or a tag. */
    record OfGroup(Group group) implements ChangeTarget {
        @Override
        public String cache() {
            return group.cache();
        }

        @Override
        public boolean isAffected(Predicate<EntryKey> keys) {
            return true;
        }

        @Override
        public CompletableFuture<Void> invalidate(StoreClient store, long settle) {
            return store.invalidate(group, settle);
        }
    }
}
