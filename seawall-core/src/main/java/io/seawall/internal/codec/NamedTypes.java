package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.type.TypeFactory;

/** Codecs by the name of their type, such as {@code java.util.List<shop.Product>}. */
final class NamedTypes {
    private static final int MAX_TYPES = 10_000;
    private static final int MAX_NAME_LENGTH = 1_000;
    private static final int MAX_NESTING = 4;

    private final StandardCodecs codecs;
    private final TypeFactory factory;
    private final Map<String, TypeCodec> declared = new ConcurrentHashMap<>();

    /** Apart from the declared ones, so that stored names cannot crowd those out. */
    private final Map<String, TypeCodec> met = new ConcurrentHashMap<>();

    NamedTypes(StandardCodecs codecs) {
        this.codecs = codecs;
        this.factory = codecs.typeFactory();
    }

    TypeCodec declare(Type type) {
        TypeCodec known = declared.get(type.getTypeName());
        return known != null ? known : remember(declared, codecs.declare(type));
    }

    /** Writes a value as JSON of its own type, taking a collection's elements to be like its first; or returns null. */
    @Nullable
    NamedJson encodeIfFaithful(Object value) {
        JavaType type = typeOf(value, 0);
        String name = nameOf(type);
        TypeCodec known = declared.get(name);
        if (known == null && !othersWouldTrust(type)) {
            return null;
        }
        TypeCodec codec = known != null ? known : codecs.codec(name, type);
        byte[] json = codec.json().encodeIfFaithful(value);
        if (json == null) {
            return null;
        }
        // Only now, since a value that is refused must not make its class trusted.
        if (known == null) {
            declareClassesOf(type);
            remember(declared, codec);
        }
        return new NamedJson(name, json);
    }

    /** Returns null unless all that JSON of this type could build is trusted. */
    @Nullable
    TypeCodec find(String name) {
        TypeCodec known = declared.get(name);
        known = known != null ? known : met.get(name);
        if (known != null || name.length() > MAX_NAME_LENGTH) {
            return known;
        }
        try {
            Deque<String> tokens =
                    new ArrayDeque<>(List.of(name.replace(" ", "").split("(?<=[<>,])|(?=[<>,])")));
            JavaType type = parse(tokens);
            return tokens.isEmpty() ? remember(met, codecs.codec(name, type)) : null;
        } catch (RuntimeException | LinkageError notATrustedType) {
            return null;
        }
    }

    private JavaType parse(Deque<String> tokens) {
        String name = tokens.remove();
        if (name.endsWith("[]")) {
            tokens.addFirst(name.substring(0, name.length() - 2));
            return factory.constructArrayType(parse(tokens));
        }
        Class<?> type = name.equals("?") ? Object.class : codecs.trusted().find(name);
        if (type == null || !isTrustedThroughout(type)) {
            throw new IllegalArgumentException(name);
        }
        if (!"<".equals(tokens.peek())) {
            return factory.constructType(type);
        }
        List<JavaType> arguments = new ArrayList<>();
        while (!tokens.remove().equals(">")) {
            arguments.add(parse(tokens));
        }
        return factory.constructParametricType(type, arguments.toArray(JavaType[]::new));
    }

    private boolean isTrustedThroughout(Class<?> root) {
        return holdsThroughout(root, type -> isInert(type) && codecs.trusted().find(type.getName()) == type);
    }

    /** A reader judges JSON by all of its type's fields, and the binary form only by those that are not null. */
    private boolean othersWouldTrust(JavaType type) {
        Class<?> root = type.getRawClass();
        return holdsThroughout(
                        root,
                        held -> isInert(held)
                                && (held == root || codecs.trusted().isTrustedAsData(held)))
                && type.getBindings().getTypeParameters().stream().allMatch(this::othersWouldTrust);
    }

    /** JSON would call a constructor of a class such as {@code FileOutputStream}, which a declared type may lead to. */
    private static boolean isInert(Class<?> type) {
        return !Classes.isJdk(type)
                || type.isInterface()
                || type.isPrimitive()
                || type == Object.class
                || Serializable.class.isAssignableFrom(type)
                || JdkCopies.TYPES.contains(type);
    }

    private static boolean holdsThroughout(Class<?> root, Predicate<Class<?>> condition) {
        AtomicBoolean holds = new AtomicBoolean(true);
        TypeGraph.walk(root, type -> {
            holds.set(holds.get() && condition.test(type));
            return holds.get();
        });
        return holds.get();
    }

    private JavaType typeOf(@Nullable Object value, int nesting) {
        if (value == null || nesting > MAX_NESTING) {
            return factory.constructType(Object.class);
        } else if (!(value instanceof Map || value instanceof Collection)) {
            Class<?> type = Classes.of(value);
            return factory.constructType(type.isHidden() ? Object.class : type);
        } else if (!isBasic(value.getClass())) {
            return factory.constructType(Object.class);
        } else if (value instanceof Map<?, ?> map) {
            return factory.constructParametricType(
                    map instanceof SortedMap ? TreeMap.class : Map.class,
                    typeOf(firstOf(map.keySet()), nesting + 1),
                    typeOf(firstOf(map.values()), nesting + 1));
        }
        Collection<?> elements = (Collection<?>) value;
        return factory.constructParametricType(kindOf(elements), typeOf(firstOf(elements), nesting + 1));
    }

    /** Any other collection may load lazily, or wrap one that does. */
    private static boolean isBasic(Class<?> type) {
        return CollectionMarks.hasMark(type)
                || (type.getPackageName().equals("java.util") && type.getEnclosingClass() == null);
    }

    private static Class<?> kindOf(Collection<?> elements) {
        if (elements instanceof Set) {
            return elements instanceof SortedSet ? TreeSet.class : Set.class;
        }
        return elements instanceof Queue ? LinkedList.class : List.class;
    }

    private static @Nullable Object firstOf(Collection<?> elements) {
        return elements.stream().filter(Objects::nonNull).findFirst().orElse(null);
    }

    private void declareClassesOf(JavaType type) {
        codecs.trusted().declare(type.getRawClass());
        type.getBindings().getTypeParameters().forEach(this::declareClassesOf);
    }

    private static String nameOf(JavaType type) {
        String name = type.getRawClass().getTypeName();
        List<JavaType> arguments = type.getBindings().getTypeParameters();
        return arguments.isEmpty() || type.isArrayType()
                ? name
                : arguments.stream().map(NamedTypes::nameOf).collect(Collectors.joining(", ", name + "<", ">"));
    }

    private static TypeCodec remember(Map<String, TypeCodec> byName, TypeCodec codec) {
        if (byName.size() < MAX_TYPES) {
            byName.putIfAbsent(codec.type().name(), codec);
        }
        return codec;
    }
}
