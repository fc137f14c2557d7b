package io.seawall.spring.internal.caching;

import io.seawall.Loader;
import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.ValueType;
import io.seawall.spring.internal.transactions.Change;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;

/** Spring's {@link Cache} on a Seawall cache. */
public final class SpringCache implements Cache {
    private final SpringCaches caches;
    private final String name;
    private final CacheSetup setup;
    private final Map<Type, View> views = new ConcurrentHashMap<>();
    private final Map<Type, View> viewsByHand = new ConcurrentHashMap<>();
    private final Set<Type> declaredTypes = new HashSet<>();

    /** The type that all of this cache's {@code @Cacheable} methods return, if they agree on one. */
    private volatile Type usualType = Object.class;

    SpringCache(SpringCaches caches, String name, CacheSetup setup) {
        this.setup = setup;
        this.caches = caches;
        this.name = name;
        view(Object.class);
    }

    /** Notes the value type of a {@code @Cacheable} method. */
    public void declare(Type valueType) {
        synchronized (declaredTypes) {
            declaredTypes.add(valueType);
            usualType = declaredTypes.size() == 1 ? valueType : Object.class;
        }
        view(valueType);
    }

    public View view(Type valueType) {
        View view = views.get(valueType);
        return view != null ? view : views.computeIfAbsent(valueType, type -> newView(type, false));
    }

    /** Returns this cache with a loader of its own, which preheating and pinned keys need. */
    public <K> SeawallCache<K, Object> withLoader(Class<K> keyType, Loader<K, Object> loader) {
        Type type = usualType;
        return caches.node
                .cache(name, keyType, ValueType.of(type))
                .codec(view(type).codec())
                .build(loader);
    }

    public String textOf(Object key) {
        return caches.keys.textOf(key, setup);
    }

    public Change eviction(Object key) {
        return new Change.Evict(getNativeCache(), textOf(key));
    }

    public Change clearing() {
        return new Change.Clear(getNativeCache());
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
        return view(usualType).cache();
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return wrap(Access.await(caches.access(true).peek(byHand(usualType), textOf(key))));
    }

    @Override
    @SuppressWarnings("unchecked") // Checked against the type, unless the caller gave none.
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        Type asked = type == null ? Object.class : ClassUtils.resolvePrimitiveIfNecessary(type);
        caches.types.learn(asked);
        View view = byHand(usualType.equals(Object.class) ? asked : usualType);
        ValueWrapper found = wrap(Access.await(caches.access(true).peek(view, textOf(key))));
        Object value = found == null ? null : found.get();
        if (value != null && type != null && !ClassUtils.isAssignableValue(type, value)) {
            throw new IllegalStateException(
                    "The cached value is a " + value.getClass().getName() + ", not a " + type.getName());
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
                throw new ValueRetrievalException(key, valueLoader, failure);
            }
        };
        return (T) Access.await(load(caches.access(true), key, loader));
    }

    @Override
    public CompletableFuture<?> retrieve(Object key) {
        return caches.access(false).peek(byHand(usualType), textOf(key)).thenApply(SpringCache::wrap);
    }

    @Override
    @SuppressWarnings("unchecked") // Spring's contract: the caller promises that the type is right.
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> valueLoader) {
        return (CompletableFuture<T>)
                load(caches.access(false), key, () -> valueLoader.get().thenApply(value -> value));
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        caches.access(true).change(byHand(usualType).put(textOf(key), value));
    }

    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        AtomicBoolean absent = new AtomicBoolean();
        Thread caller = Thread.currentThread();
        ValueWrapper present = get(key);
        if (present != null) {
            return present;
        }
        // The lease picks one winner in the fleet.
        View view = byHand(usualType);
        String text = textOf(key);
        Object winner = view.cache()
                .get(
                        text,
                        same -> {
                            absent.set(caller.equals(Thread.currentThread()));
                            return value;
                        },
                        ReadOptions.defaults().by(View.INDEPENDENT));
        return absent.get() ? null : new SimpleValueWrapper(winner);
    }

    @Override
    public void evict(Object key) {
        caches.access(true).change(eviction(key));
    }

    @Override
    public boolean evictIfPresent(Object key) {
        boolean present = get(key) != null;
        caches.access(true).changeAtOnce(eviction(key));
        return present;
    }

    @Override
    public void clear() {
        caches.access(true).change(clearing());
    }

    @Override
    public boolean invalidate() {
        caches.access(true).changeAtOnce(clearing());
        // Spring's word for "not known": finding out would take a second walk of the store.
        return false;
    }

    private CompletableFuture<@Nullable Object> load(
            Access access, Object key, Supplier<CompletableFuture<@Nullable Object>> loader) {
        String text = textOf(key);
        return access.get(
                byHand(usualType),
                text,
                () -> caches.within(new Loading(name, text, access.enclosing()), loader),
                value -> true);
    }

    private View byHand(Type unnamedType) {
        return viewsByHand.computeIfAbsent(unnamedType, type -> newView(type, true));
    }

    private View newView(Type type, boolean byHand) {
        SpringValues codec = new SpringValues(caches.types, setup, type, () -> usualType, byHand);
        // By hand a value may be of any class, so its instance must not be shared on the strength of this type.
        ValueType<Object> held = ValueType.of(byHand ? (Type) Object.class : type);
        return new View(caches.node.cache(name, String.class, held).codec(codec).build(), codec, caches.node.admin());
    }

    private static @Nullable ValueWrapper wrap(@Nullable Object found) {
        return found == Access.ABSENT ? null : new SimpleValueWrapper(found);
    }
}
