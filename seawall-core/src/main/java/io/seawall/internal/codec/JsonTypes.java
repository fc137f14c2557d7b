package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;

/** What JSON can do with each declared type. It is worked out once for each, without a value. */
final class JsonTypes {
    private static final int MAX_TYPES = 20_000;

    private final JsonMapper mapper;
    private final Map<Class<?>, Set<Class<?>>> tagged = new ConcurrentHashMap<>();
    private final Map<JavaType, Boolean> readable = new ConcurrentHashMap<>();
    private final Map<JavaType, Optional<List<Member>>> members = new ConcurrentHashMap<>();

    record Member(Field field, JavaType type) {}

    JsonTypes(JsonMapper mapper) {
        this.mapper = mapper;
    }

    /** Returns the classes that a tag can name where this one is declared. */
    Set<Class<?>> taggedUnder(Class<?> declared) {
        return remembered(
                tagged, declared, type -> Set.copyOf(TypeTags.classesUnder(type).values()));
    }

    JavaType narrowed(JavaType declared, Class<?> subtype) {
        return mapper.getTypeFactory().constructSpecializedType(declared, subtype);
    }

    /** Tells whether Jackson has a reader for the type and all its parts, even those that a value leaves null. */
    boolean isReadable(JavaType type) {
        return remembered(readable, type, unknown -> {
            try {
                mapper.readerFor(unknown).readValue("null");
                return true;
            } catch (RuntimeException | LinkageError noReader) {
                return unknown.isPrimitive();
            }
        });
    }

    /** Returns the fields of a user's class, or null if the JSON of those is not all that there is to it. */
    @Nullable
    List<Member> membersOf(JavaType type) {
        return remembered(members, type, this::findMembers).orElse(null);
    }

    private Optional<List<Member>> findMembers(JavaType type) {
        Class<?> raw = type.getRawClass();
        ClassShape shape = ClassShape.of(raw);
        if (!shape.isPlain()
                || shape.hidesAField()
                || Classes.capturesScope(raw)
                || hasJacksonsOwnForm(raw, shape)
                || !isReadable(type)) {
            return Optional.empty();
        }
        List<Field> fields = shape.fields();
        List<Member> found = new ArrayList<>();
        for (Field field : fields) {
            JavaType owner = type.findSuperType(field.getDeclaringClass());
            found.add(new Member(
                    field, mapper.getTypeFactory().resolveMemberType(field.getGenericType(), owner.getBindings())));
        }
        return Optional.of(List.copyOf(found));
    }

    private static boolean hasJacksonsOwnForm(Class<?> type, ClassShape shape) {
        return List.of(Collection.class, Map.class, Map.Entry.class, Iterator.class, CharSequence.class).stream()
                        .anyMatch(special -> special.isAssignableFrom(type))
                || (Iterable.class.isAssignableFrom(type) && shape.fields().isEmpty());
    }

    private static <K, V> V remembered(Map<K, V> known, K key, Function<K, V> finder) {
        V value = known.get(key);
        if (value == null) {
            value = finder.apply(key);
            if (known.size() < MAX_TYPES) {
                known.put(key, value);
            }
        }
        return value;
    }
}
