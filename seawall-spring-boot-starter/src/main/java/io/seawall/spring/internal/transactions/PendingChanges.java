package io.seawall.spring.internal.transactions;

import io.seawall.SeawallCache;
import io.seawall.spring.internal.keys.Scopes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Changes that wait for the end of a transaction: the last one of each key. Its transaction's lock guards it. */
final class PendingChanges {
    /** Beyond this many, further changes become a clear of their cache. */
    private static final int MAX_KEYS = 100_000;

    private static final int MAX_TAGS = 1_000_000;

    /** A key or a scope of a cache. */
    private record Name(String cache, String key) {}

    private final Map<Name, Change> byKey = new LinkedHashMap<>();
    private final Map<Name, Change> clears = new LinkedHashMap<>();
    private final Map<String, Change> tags = new LinkedHashMap<>();
    private final Map<String, Set<Name>> putsByTag = new HashMap<>();
    private final List<Change> mirrors = new ArrayList<>();
    private final Set<String> caches = new HashSet<>();
    private final BiConsumer<String, @Nullable String> onChange;

    /** Tells {@code onChange} each changed cache and key; the key is null for a clear. */
    PendingChanges(BiConsumer<String, @Nullable String> onChange) {
        this.onChange = onChange;
    }

    void add(Change change) {
        if (change instanceof Change.All all) {
            all.parts().forEach(this::add);
        } else if (change instanceof Change.Put put) {
            replace(put.cache(), put.key(), put);
        } else if (change instanceof Change.Evict evict) {
            replace(evict.cache(), evict.key(), evict);
        } else if (change instanceof Change.Clear clear) {
            clear(clear.cache(), clear.scope());
        } else if (change instanceof Change.Tag tag) {
            evict(tag);
        } else if (mirrors.size() < MAX_KEYS) {
            mirrors.add(change);
        } else {
            // Early, as on Spring's cache, is better than never.
            change.send();
        }
    }

    boolean includes(String cache) {
        return caches.contains(cache);
    }

    boolean includes(String cache, String key) {
        return includes(cache)
                && (clears.containsKey(new Name(cache, ""))
                        || clears.containsKey(new Name(cache, Scopes.in(key)))
                        || byKey.containsKey(new Name(cache, key)));
    }

    boolean includesTags() {
        return !tags.isEmpty();
    }

    Change.@Nullable Put putOf(String cache, String key) {
        return includes(cache) && byKey.get(new Name(cache, key)) instanceof Change.Put put ? put : null;
    }

    /** Returns the changes that go first, since they may reach a key that was put after them. */
    List<Change> wide() {
        List<Change> wide = new ArrayList<>(clears.values());
        wide.addAll(tags.values());
        wide.addAll(mirrors);
        return wide;
    }

    List<Change> ofKeys() {
        return List.copyOf(byKey.values());
    }

    void forget() {
        byKey.clear();
        clears.clear();
        tags.clear();
        putsByTag.clear();
        mirrors.clear();
        caches.clear();
    }

    private void replace(SeawallCache<String, Object> cache, String key, Change change) {
        if (byKey.size() >= MAX_KEYS) {
            clear(cache, "");
        } else {
            caches.add(cache.name());
            Name name = new Name(cache.name(), key);
            byKey.put(name, change);
            if (change instanceof Change.Put put) {
                put.tags()
                        .forEach(tag -> putsByTag
                                .computeIfAbsent(tag, absent -> new HashSet<>())
                                .add(name));
            }
            onChange.accept(cache.name(), key);
        }
    }

    private void evict(Change.Tag eviction) {
        String tag = eviction.tag();
        if (tags.size() >= MAX_TAGS && !tags.containsKey(tag)) {
            throw new IllegalStateException(
                    "A transaction can evict " + MAX_TAGS + " tags at most. Split it, or evict with allEntries");
        }
        tags.put(tag, eviction);
        // Tags are sent before puts, so the puts that this one ends must not be sent.
        for (Name name : Objects.requireNonNullElse(putsByTag.remove(tag), Set.<Name>of())) {
            if (byKey.get(name) instanceof Change.Put put && put.tags().contains(tag)) {
                byKey.put(name, put.inDoubt());
            }
        }
    }

    private void clear(SeawallCache<String, Object> cache, String wanted) {
        String scope = clears.size() < MAX_KEYS ? wanted : "";
        caches.add(cache.name());
        byKey.keySet().removeIf(name -> name.cache.equals(cache.name()) && name.key.startsWith(scope));
        clears.put(new Name(cache.name(), scope), new Change.Clear(cache, scope));
        onChange.accept(cache.name(), null);
    }
}
