package io.seawall.spring.internal.caching;

import io.seawall.CacheBuilder;
import io.seawall.SeawallCache;
import io.seawall.ValueType;
import io.seawall.spring.internal.transactions.Change;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;

/** Spring's {@link Cache} on a Seawall cache. */
public final class SpringCache implements Cache {
    private final SpringCaches caches;
    private final String name;
    private final CacheSetup setup;
    private final Views views;

    SpringCache(SpringCaches caches, String name, CacheSetup setup) {
        this.setup = setup;
        this.caches = caches;
        this.name = name;
        this.views = new Views(caches, name, setup);
    }

    /** Notes the value type of a {@code @Cacheable} method. */
    public void declare(Type valueType) {
        views.declare(valueType);
    }

    public CacheSetup setup() {
        return setup;
    }

    /** Returns a value as a hit would give it, or the same instance if it cannot be stored. */
    public Object copyOf(Object value) {
        return views.usual().copyOf(value);
    }

    /** As {@link #copyOf(Object)}, for a method of this type. */
    public Object copyOf(Object value, Type valueType) {
        return views.ofMethod(valueType).copyOf(value);
    }

    /** Starts a view of this cache for {@link LoadedCache}. */
    <K> CacheBuilder<K, Object> builder(Class<K> keyType) {
        Type type = views.usualType();
        return caches.node
                .cache(name, keyType, ValueType.of(type))
                .codec(views.ofMethod(type).codec());
    }

    /** Returns null for a key that has no stable text, and so no entry. */
    public @Nullable String textOf(Object key) {
        return caches.keys.entryOf(key, setup);
    }

    /** Returns where a {@code @Cacheable} method of this type looks, or null if the key has no entry. */
    public @Nullable Slot slotToLoad(Object key, Type valueType) {
        return customization().hasFallback()
                ? slot(key, views.withFallback(valueType), true)
                : slot(key, views.ofMethod(valueType), false);
    }

    /** Takes the tags that the value gets beside those of the customizer. */
    public Change putting(Object key, @Nullable Object value, Type valueType, Collection<String> tags) {
        return putting(key, value, views.ofMethod(valueType), tags);
    }

    /** Notes that a method gives tags to this cache's values. */
    public void declareTags() {
        caches.declareTags(setup.declaredName());
    }

    public boolean hasFilter() {
        return customization().allKeys() != null;
    }

    /** Starts the filter of existing keys. */
    public void filterBy(Supplier<? extends Stream<?>> allKeys) {
        builder(String.class)
                .existingKeys(() -> caches.transactions
                        .openInTransaction(allKeys)
                        .filter(Objects::nonNull)
                        .<String>map(this::textOf)
                        .filter(Objects::nonNull))
                .build();
    }

    public Change eviction(Object key) {
        List<Change> parts = evictionsOf(key, null);
        parts.add(new Change.Mirror(setup.mirror().ofEviction(key)));
        return new Change.All(parts);
    }

    public Change clearing() {
        return new Change.All(List.of(
                invalidation(setup.keyPrefix().get(), true),
                new Change.Mirror(setup.mirror().ofClear())));
    }

    /** Invalidates the entry with this text, or all in this scope, now and again after this thread's commit. */
    public void invalidateText(String text, boolean isScope) {
        Access.await(caches.access(true).changeAtOnce(invalidation(text, isScope)));
    }

    /** As {@link #invalidateText}, without blocking and outside any transaction. */
    public CompletableFuture<?> sendInvalidation(String text, boolean isScope) {
        return invalidation(text, isScope).send();
    }

    public SpringCaches owner() {
        return caches;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public SeawallCache<String, Object> getNativeCache() {
        return views.usual().cache();
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return Access.await(peek(key, Object.class, true));
    }

    @Override
    @SuppressWarnings("unchecked") // Checked against the type, unless the caller gave none.
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        Class<?> asked = type == null ? Object.class : ClassUtils.resolvePrimitiveIfNecessary(type);
        caches.types.learn(asked);
        ValueWrapper found = Access.await(peek(key, asked, true));
        Object value = found == null ? null : found.get();
        if (value != null && type != null && !ClassUtils.isAssignableValue(type, value)) {
            throw new IllegalStateException("Cached value is not of required type [" + type.getName() + "]: it is a "
                    + value.getClass().getName());
        }
        return (T) value;
    }

    @Override
    @SuppressWarnings("unchecked") // Spring's contract: the caller promises that the type is right.
    public <T> @Nullable T get(Object key, Callable<T> valueLoader) {
        Supplier<CompletableFuture<@Nullable Object>> loader = () -> {
            try {
                return CompletableFuture.completedFuture(valueLoader.call());
            } catch (Exception failure) {
                throw new ThrowableWrapper(failure);
            }
        };
        try {
            return (T) Access.await(load(caches.access(true), key, loader));
        } catch (ThrowableWrapper failure) {
            throw new ValueRetrievalException(key, valueLoader, failure.getOriginal());
        }
    }

    @Override
    public CompletableFuture<@Nullable ValueWrapper> retrieve(Object key) {
        return peek(key, Object.class, false);
    }

    @Override
    @SuppressWarnings("unchecked") // Spring's contract: the caller promises that the type is right.
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> valueLoader) {
        Supplier<CompletableFuture<@Nullable Object>> loader = () -> MethodFailures.mark(
                CompletableFuture.completedFuture(valueLoader).thenCompose(Supplier::get));
        return (CompletableFuture<T>) load(caches.access(false), key, loader)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(MethodFailures.original(failure)));
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        put(key, value, List.of());
    }

    /** Puts a value with these tags beside those of the customizer. */
    public void put(Object key, @Nullable Object value, Collection<String> tags) {
        Access.await(caches.access(true).change(putting(key, value, views.byHand(Object.class), tags)));
    }

    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        Access access = caches.access(true);
        Slot slot = slot(key, views.byHand(Object.class), false);
        return slot == null ? null : wrap(access.putIfAbsent(slot, value));
    }

    @Override
    public void evict(Object key) {
        Access.await(caches.access(true).evictWhateverTheEnd(eviction(key)));
    }

    @Override
    public boolean evictIfPresent(Object key) {
        boolean present = get(key) != null;
        Access.await(caches.access(true).changeAtOnce(eviction(key)));
        return present;
    }

    @Override
    public void clear() {
        Access.await(caches.access(true).evictWhateverTheEnd(clearing()));
    }

    @Override
    public boolean invalidate() {
        Access.await(caches.access(true).changeAtOnce(clearing()));
        // Spring's word for "not known": finding out would take a walk of the store.
        return false;
    }

    /** Returns whether its values may have tags. */
    boolean hasTags() {
        return customization().hasTags() || caches.hasTags(setup.declaredName());
    }

    Customization customization() {
        return views.customization();
    }

    /** Returns null if the settings decide. */
    @Nullable
    Duration ttlOf(Object key, @Nullable Object value) {
        Duration ofValue = customization().ttlOf(value);
        return ofValue != null ? ofValue : setup.ttl().apply(key, value);
    }

    private @Nullable Slot slot(Object key, View view, boolean fallsBack) {
        String text = textOf(key);
        return text == null ? null : new Slot(this, view, key, text, fallsBack);
    }

    private CompletableFuture<@Nullable ValueWrapper> peek(Object key, Class<?> asked, boolean blocking) {
        Slot slot = slot(key, views.byHand(asked), false);
        return slot == null
                ? CompletableFuture.completedFuture(null)
                : caches.access(blocking).peek(slot).thenApply(SpringCache::wrap);
    }

    private CompletableFuture<@Nullable Object> load(
            Access access, Object key, Supplier<CompletableFuture<@Nullable Object>> loader) {
        Slot slot = slot(key, views.byHand(Object.class), false);
        if (slot == null) {
            return loader.get();
        }
        return access.get(
                slot,
                () -> caches.within(new Loading(name, slot.text(), access.enclosing()), loader),
                slot.rules(),
                false);
    }

    /** Also evicts the other entries that Spring's put would overwrite. */
    private Change putting(Object key, @Nullable Object value, View view, Collection<String> tags) {
        String text = textOf(key);
        List<Change> parts = evictionsOf(key, text);
        if (text != null) {
            Set<String> all = new LinkedHashSet<>(tags);
            all.addAll(customization().tagsOf(key, value));
            parts.add(view.put(text, value, ttlOf(key, value), all));
        }
        parts.add(new Change.Mirror(setup.mirror().ofPut(key)));
        return new Change.All(parts);
    }

    private List<Change> evictionsOf(Object key, @Nullable String exceptText) {
        List<Change> evictions = new ArrayList<>(2);
        for (String text : caches.keys.evictedBy(key, setup)) {
            if (!text.equals(exceptText)) {
                evictions.add(invalidation(text, false));
            }
        }
        return evictions;
    }

    private Change invalidation(String text, boolean isScope) {
        return isScope ? new Change.Clear(getNativeCache(), text) : new Change.Evict(getNativeCache(), text);
    }

    private static @Nullable ValueWrapper wrap(@Nullable Object found) {
        return found == Access.ABSENT ? null : new SimpleValueWrapper(found);
    }
}
