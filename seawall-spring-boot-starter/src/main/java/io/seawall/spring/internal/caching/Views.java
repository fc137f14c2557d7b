package io.seawall.spring.internal.caching;

import io.seawall.CacheBuilder;
import io.seawall.Codec;
import io.seawall.ValueType;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The views of one of Spring's caches: one for each value type and kind of caller. They share its entries. */
final class Views {
    /** Who reads through a view. */
    private enum Use {
        METHOD,
        METHOD_WITH_FALLBACK,
        BY_HAND
    }

    private final SpringCaches caches;
    private final String name;
    private final CacheSetup setup;
    private final Map<Type, View> ofMethods = new ConcurrentHashMap<>();
    private final Map<Type, View> withFallback = new ConcurrentHashMap<>();
    private final Map<Type, View> byHand = new ConcurrentHashMap<>();
    private final Set<Type> declaredTypes = new HashSet<>();

    /** The type that all of this cache's {@code @Cacheable} methods return, if they agree on one. */
    private volatile Type usualType = Object.class;

    private volatile @Nullable Customization customization;

    Views(SpringCaches caches, String name, CacheSetup setup) {
        this.caches = caches;
        this.name = name;
        this.setup = setup;
        // This makes the cache known to the node. Customizer beans may not exist yet.
        newView(Object.class, Use.METHOD, Customization.NONE);
    }

    void declare(Type valueType) {
        synchronized (declaredTypes) {
            declaredTypes.add(valueType);
            usualType = declaredTypes.size() == 1 ? valueType : Object.class;
        }
        ofMethod(valueType);
    }

    Type usualType() {
        return usualType;
    }

    View usual() {
        return ofMethod(usualType);
    }

    View ofMethod(Type valueType) {
        return viewIn(ofMethods, valueType, Use.METHOD);
    }

    /** Returns a view whose reads may answer {@link Slot#FALL_BACK}. */
    View withFallback(Type valueType) {
        return viewIn(withFallback, valueType, Use.METHOD_WITH_FALLBACK);
    }

    /** Returns a view that takes any value. One that names no type is read as the methods' type, or else as asked. */
    View byHand(Class<?> asked) {
        Type type = usualType.equals(Object.class) ? caches.expectedType(setup.declaredName()) : usualType;
        return viewIn(byHand, type.equals(Object.class) ? asked : type, Use.BY_HAND);
    }

    Customization customization() {
        Customization known = customization;
        if (known == null) {
            known = caches.customizations().of(setup.declaredName());
            customization = known;
        }
        return known;
    }

    private View viewIn(Map<Type, View> known, Type type, Use use) {
        View view = known.get(type);
        if (view != null) {
            return view;
        }
        // Outside the map's lock, since it may create beans.
        Customization custom = customization();
        return known.computeIfAbsent(type, absent -> newView(type, use, custom));
    }

    private View newView(Type type, Use use, Customization custom) {
        boolean anyValue = use == Use.BY_HAND;
        SpringValues values = new SpringValues(caches.types, setup, type, () -> usualType, anyValue);
        Codec<Object> codec = Objects.requireNonNullElse(custom.codec(), values);
        // By hand a value may be of any class, so its instance must not be shared on the strength of this type.
        // Nor may it where the application's serializer decides what a hit shows.
        ValueType<Object> held = ValueType.of(anyValue || setup.serializer() != null ? (Type) Object.class : type);
        CacheBuilder<String, Object> builder =
                caches.node.cache(name, String.class, held).codec(codec);
        if (use == Use.METHOD_WITH_FALLBACK) {
            builder.fallback(text -> Slot.FALL_BACK);
        }
        return new View(builder.build(), codec, values::accepts, caches.node.admin());
    }
}
