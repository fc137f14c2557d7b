package io.seawall.spring.internal.keys;

import io.seawall.CodecException;
import io.seawall.spring.internal.keys.KeyTexts.CollectionKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * The keys of one cache. An enum, or an id whose {@code toString} is a bare number, usually goes by that text alone, as
 * in Spring. But where the cache's methods take several types in one place, {@code UserId(42)} must not answer {@code
 * OrderId(42)}. There the text names the class, and an eviction names the entry of each class.
 *
 * <p>Texts depend only on what methods declare, so all nodes agree on them.
 */
public final class CacheKeys {
    /** Each text costs a command. */
    private static final int MAX_VARIANTS = 64;

    private final KeyTexts texts;
    private final Map<Place, Types> places = new ConcurrentHashMap<>();
    private volatile CollectionKeys collections = CollectionKeys.UNKNOWN;
    private volatile boolean mixesTypes;

    /** Whether a method's whole key may be anything, even several arguments. */
    private volatile boolean takesAnyKey;

    /** One of a key's parts. */
    private record Place(int position, int of) {
        static final Place WHOLE = new Place(0, 1);

        boolean isArgument() {
            return of > 1;
        }
    }

    /** The types that occur in one place. */
    private final class Types {
        private final Set<Class<?>> declared = new HashSet<>();

        /** The classes that may go by a bare text: declared ones, and others once this node has seen them. */
        final Set<Class<?>> known = ConcurrentHashMap.newKeySet();

        private volatile List<Class<?>> declaredEnums = List.of();
        private volatile boolean open;
        private volatile boolean mixed;

        void declare(Class<?> type) {
            declared.add(type);
            open |= type == Object.class || KeyClass.isAbstract(type);
            mixed = open || declared.size() > 1;
            if (mixed) {
                List<Class<?>> bare = declared.stream()
                        .flatMap(each -> texts.bareClassesOf(each).stream())
                        .toList();
                known.addAll(bare);
                declaredEnums = bare.stream().filter(Class::isEnum).toList();
                mixesTypes = true;
            }
        }

        /** An enum and its name are one key, so only another enum is a reason to name its class. */
        boolean mustName(Class<?> type, String bare, Place place) {
            if (!type.isEnum()) {
                return mixed;
            }
            return hasConstant(type, bare)
                    && ((open && place.isArgument())
                            || declaredEnums.stream().anyMatch(other -> other != type && hasConstant(other, bare)));
        }
    }

    public CacheKeys(KeyTexts texts) {
        this.texts = texts;
    }

    /**
     * Notes a method that reads or puts.
     *
     * @param parts the types of its key's parts; none if they are not known
     */
    public synchronized void declare(List<ResolvableType> parts, boolean reads) {
        Class<?> whole = parts.size() == 1 ? parts.get(0).toClass() : null;
        if (whole != null && (Collection.class.isAssignableFrom(whole) || whole.isAssignableFrom(Collection.class))) {
            collections = CollectionKeys.ARGUMENTS;
        } else if (collections == CollectionKeys.UNKNOWN) {
            collections = CollectionKeys.EXPRESSIONS;
        }
        if (whole != null) {
            texts.declare(whole);
        }
        takesAnyKey |= reads && whole != null && whole.isAssignableFrom(SimpleKey.class);
        // A put under another type is meant for the entry that the reading method uses.
        for (int i = 0; reads && i < parts.size(); i++) {
            ResolvableType part = parts.get(i);
            Class<?> type = Collection.class.isAssignableFrom(part.toClass())
                    ? part.asCollection().getGeneric(0).toClass()
                    : ClassUtils.resolvePrimitiveIfNecessary(part.toClass());
            places.computeIfAbsent(new Place(i, parts.size()), absent -> new Types())
                    .declare(type);
        }
    }

    /**
     * Returns a key's text, or null if it has no stable one.
     *
     * @throws CodecException if Spring's cache refuses the key too
     */
    public @Nullable String textOf(Object key, Converters converters) {
        // First as it is, which also reports a key that has no text.
        String plain = texts.textOf(key, converters, collections);
        if (plain == null || !mixesTypes || key instanceof String || key instanceof Long) {
            return plain;
        }
        List<@Nullable Object> parts = texts.partsOf(key);
        List<@Nullable Object> named = new ArrayList<>(parts.size());
        for (int i = 0; i < parts.size(); i++) {
            Place place = new Place(i, parts.size());
            named.add(eachValue(parts.get(i), value -> withOwnClass(value, place, converters)));
        }
        return named.stream().anyMatch(CacheKeys::isNamed)
                ? texts.textOf(like(key, named), converters, collections)
                : plain;
    }

    /** Returns the key's text, then the texts of other keys that are the same entry in Spring's cache. */
    public List<String> evictedBy(Object key, Converters converters) {
        String own = textOf(key, converters);
        if (own == null) {
            return List.of();
        }
        Set<String> all = new LinkedHashSet<>(List.of(own));
        all.addAll(texts.evictedBy(key, converters, collections));
        if (key.getClass() == SimpleKey.class
                && !places.containsKey(new Place(0, texts.partsOf(key).size()))) {
            // No method reads by such arguments, so the entry may be under the string that they print as.
            all.add(key.toString());
        }
        for (Object form : mixesTypes ? formsOf(key, converters) : List.of()) {
            for (Object variant : variantsOf(form, converters)) {
                all.addAll(texts.evictedBy(variant, converters, collections));
            }
        }
        return List.copyOf(all);
    }

    /** Returns the key of this type that has this text, or that Seawall's own API writes so. */
    public <K> K keyOf(String text, Class<K> type, Converters converters) {
        String bare = Named.bareIn(text, type);
        try {
            K named = bare == null ? null : texts.keyOf(bare, type, converters, collections);
            if (named != null && text.equals(textOf(named, converters))) {
                return named;
            }
        } catch (CodecException notABareText) {
            // The brackets hold its fields.
        }
        return texts.keyOf(text, type, converters, collections);
    }

    private @Nullable Types typesIn(Place place) {
        return places.getOrDefault(place, takesAnyKey ? places.get(Place.WHOLE) : null);
    }

    private Object withOwnClass(Object value, Place place, Converters converters) {
        Types types = typesIn(place);
        Class<?> type = types == null || !types.mixed ? null : texts.bareClassOf(value);
        String bare = type == null || converters.takes(type) ? null : bareText(value, place, converters);
        if (types == null || type == null || bare == null || !types.mustName(type, bare, place)) {
            return value;
        }
        types.known.add(type);
        return new Named(type, bare);
    }

    private @Nullable String bareText(Object value, Place place, Converters converters) {
        return texts.bareText(value, place.isArgument(), converters);
    }

    /** Returns the key, and the list or the single value that Spring's cache may give the same name. */
    private List<Object> formsOf(Object key, Converters converters) {
        if (key instanceof Collection<?> all) {
            Object only = all.size() == 1 ? all.iterator().next() : null;
            return only == null ? List.of(key) : List.of(key, only);
        }
        String bare = collections == CollectionKeys.ARGUMENTS ? bareText(key, Place.WHOLE, converters) : null;
        return bare == null ? List.of(key) : List.of(key, List.of(bare.split(",", -1)));
    }

    /** Returns the key with each choice of classes that the texts of its parts may name. */
    private List<Object> variantsOf(Object key, Converters converters) {
        List<@Nullable Object> parts = texts.partsOf(key);
        List<List<@Nullable Object>> variants = new ArrayList<>();
        variants.add(parts);
        for (int i = 0; i < parts.size(); i++) {
            int earlier = variants.size();
            for (Object named : variantsOf(parts.get(i), new Place(i, parts.size()), converters)) {
                for (int j = 0; j < earlier && variants.size() <= MAX_VARIANTS; j++) {
                    List<@Nullable Object> variant = new ArrayList<>(variants.get(j));
                    variant.set(i, named);
                    variants.add(variant);
                }
            }
        }
        return variants.stream().skip(1).map(variant -> like(key, variant)).toList();
    }

    private List<Object> variantsOf(@Nullable Object part, Place place, Converters converters) {
        Types types = typesIn(place);
        if (types == null) {
            return List.of();
        }
        List<Object> variants = new ArrayList<>();
        for (Class<?> type : types.known) {
            Object named = eachValue(part, value -> {
                String bare = bareText(value, place, converters);
                return bare != null && types.mustName(type, bare, place) ? new Named(type, bare) : value;
            });
            if (named != null && isNamed(named)) {
                variants.add(named);
            }
        }
        return variants;
    }

    private static boolean hasConstant(Class<?> type, String bare) {
        for (Object constant : type.getEnumConstants()) {
            if (bare.equals(((Enum<?>) constant).name()) || bare.equals(constant.toString())) {
                return true;
            }
        }
        return false;
    }

    /** Changes a part, or the elements of one that is a collection. */
    private static @Nullable Object eachValue(@Nullable Object part, UnaryOperator<Object> change) {
        if (part instanceof Collection<?> all) {
            return all.stream()
                    .map(each -> each == null ? null : change.apply(each))
                    .collect(Collectors.toCollection(part instanceof Set ? LinkedHashSet::new : ArrayList::new));
        }
        return part == null ? null : change.apply(part);
    }

    private static boolean isNamed(@Nullable Object part) {
        return part instanceof Named
                || (part instanceof Collection<?> all && all.stream().anyMatch(Named.class::isInstance));
    }

    private static Object like(Object key, List<@Nullable Object> parts) {
        return key.getClass() == SimpleKey.class
                ? new SimpleKey(parts.toArray())
                : Objects.requireNonNull(parts.get(0));
    }
}
