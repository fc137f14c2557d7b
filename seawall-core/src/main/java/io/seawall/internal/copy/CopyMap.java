package io.seawall.internal.copy;

import io.seawall.spi.EntryKey;
import java.util.Collection;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One cache's copies, under both names of their keys: a change finds one by its text, and a hit by the user's own key.
 * A copy is {@linkplain LocalCopy#end() ended} before it leaves the map, so a hit need not ask whether it has changed.
 */
final class CopyMap {
    /** Roughly what a copy's objects and its watch take, beside its value and its key's text. */
    private static final int OVERHEAD = 704;

    private final LocalMemory.Part<LocalCopy> byText;
    private final ConcurrentHashMap<Object, LocalCopy> byLocalKey = new ConcurrentHashMap<>();

    CopyMap(LocalMemory memory, long bytes) {
        this.byText = memory.new Part<>(bytes, CopyMap::sizeOf, this::removed);
    }

    /** It finds nothing if the copy was made for another type of key with the same text. */
    @Nullable
    LocalCopy getByLocalKey(Object localKey) {
        return byLocalKey.get(localKey);
    }

    @Nullable
    LocalCopy get(EntryKey key) {
        return byText.peek(key.text());
    }

    /** Counts a use, for the choice of what to evict. Doing that on every hit would cost more than the lookup does. */
    void noteUse(LocalCopy copy) {
        LocalCopy unused = byText.use(copy.key().entry().text());
    }

    void put(LocalCopy copy) {
        byText.put(copy.key().entry().text(), copy);
        byLocalKey.compute(copy.key().local(), (same, other) -> copy.hasEnded() ? other : copy);
    }

    void remove(LocalCopy copy) {
        byText.remove(copy.key().entry().text(), copy);
    }

    void removeIf(Predicate<LocalCopy> unwanted) {
        byText.removeIf(unwanted);
    }

    void resize(long bytes) {
        byText.resize(bytes);
    }

    Collection<LocalCopy> values() {
        return byText.values();
    }

    long size() {
        return byText.size();
    }

    private void removed(LocalCopy copy) {
        copy.end();
        byLocalKey.remove(copy.key().local(), copy);
    }

    /** The key counts three times: as its text, as the user's own object, and as its name in the store. */
    private static long sizeOf(LocalCopy copy) {
        return OVERHEAD + copy.encoded().size() + 3L * copy.key().entry().text().length();
    }
}
