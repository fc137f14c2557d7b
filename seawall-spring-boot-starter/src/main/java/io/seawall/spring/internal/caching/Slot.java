package io.seawall.spring.internal.caching;

import io.seawall.ReadOptions;
import io.seawall.spring.internal.transactions.Change;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The place of one key in one cache, as a caller sees it.
 *
 * @param key as the caller gave it
 * @param text the key in the store, with the caller's prefix
 * @param fallsBack whether a read may answer {@link #FALL_BACK}
 */
public record Slot(SpringCache cache, View view, Object key, String text, boolean fallsBack) {
    /** Stands for the fallback's result. The engine cannot compute that, since it knows only the key's text. */
    public static final Object FALL_BACK = new Object();

    public String cacheName() {
        return view.cache().name();
    }

    /** Returns null if the cache has no fallback. */
    public @Nullable Supplier<@Nullable Object> fallback() {
        return fallsBack ? cache.customization().fallbackFor(key) : null;
    }

    /** Returns an eviction of this entry alone. */
    public Change eviction() {
        return new Change.Evict(view.cache(), text);
    }

    /** Returns null if the settings decide. */
    public @Nullable Duration ttlOf(@Nullable Object value) {
        return cache.ttlOf(key, value);
    }

    public boolean givesTags() {
        return cache.customization().hasTags();
    }

    /** Returns the tags that the cache's customizer gives. */
    public Collection<String> tagsOf(@Nullable Object value) {
        return cache.customization().tagsOf(key, value);
    }

    /** Returns the TTL and tags that any value gets here. */
    ReadOptions<Object> rules() {
        return ReadOptions.defaults().ttl(this::ttlOf).tags(this::tagsOf);
    }
}
