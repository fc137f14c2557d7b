package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The classes that stored bytes may name; {@link io.seawall.DefaultCodecs} lists them. Any other is never initialised. */
final class TrustedClasses {
    private static final int MAX_CLASSES = 100_000;
    private static final Pattern BUILT_IN = readBuiltIn();
    private static final Pattern ARRAY = Pattern.compile("\\[{1,255}+(?:[ZBCSIJFD]|L([^\\[].*);)");

    /** A field of one of these types does not make it trusted, as reading them can call out or run code. */
    private static final Pattern NOT_BY_FIELD = Pattern.compile(
            "(java\\.lang\\.(reflect|invoke)|java\\.rmi|javax\\.(naming|management|swing|script)|com\\.sun|sun)\\..*");

    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class,
            byte.class,
            char.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            void.class);

    private final List<String> packages;
    private final @Nullable ClassLoader loader;
    private final Map<String, Class<?>> byName = new ConcurrentHashMap<>();

    /** The declared types outside the JDK. Their subtypes in the same package, or below it, are trusted. */
    private final Set<Class<?>> supertypes = ConcurrentHashMap.newKeySet();

    TrustedClasses(Collection<String> packages, @Nullable ClassLoader loader) {
        this.packages = packages.stream()
                .map(name -> name.strip().replaceFirst("\\.\\*+$", ""))
                .filter(name -> !name.isEmpty())
                .map(name -> name + ".")
                .toList();
        this.loader = loader;
        PRIMITIVES.forEach(this::add);
        JdkCopies.TYPES.forEach(this::add);
        add(Object.class);
        add(Copy.class);
    }

    /** Trusts a declared type and all that its fields lead to. */
    void declare(Type root) {
        TypeGraph.walk(root, this::addDeclared);
    }

    void written(Class<?> type) {
        add(type);
    }

    /** Tells whether a node that has written nothing trusts this class as the type of a trusted record's field. */
    boolean isTrustedAsData(Class<?> type) {
        String name = type.getName();
        return type.isPrimitive()
                || type == Object.class
                || JdkCopies.TYPES.contains(type)
                || (isData(type) && !NOT_BY_FIELD.matcher(name).matches())
                || BUILT_IN.matcher(name).matches()
                || packages.stream().anyMatch(name::startsWith);
    }

    Class<?> require(String name) throws InvalidClassException {
        Class<?> type = find(name);
        if (type == null) {
            throw new InvalidClassException(
                    name, "this node lacks it, or has not written it and does not trust its package");
        }
        return type;
    }

    /** Returns null for a class that is not trusted, or not there. */
    @Nullable
    Class<?> find(String name) {
        Class<?> known = byName.get(name);
        if (known != null) {
            return known;
        }
        try {
            return name.startsWith("[") ? findArray(name) : findNew(name);
        } catch (ClassNotFoundException | LinkageError absent) {
            return null;
        }
    }

    /** Returns a class that has been trusted already, and loads none. */
    @Nullable
    Class<?> findKnown(String name) {
        return byName.get(name);
    }

    private @Nullable Class<?> findArray(String name) throws ClassNotFoundException {
        Matcher array = ARRAY.matcher(name);
        if (!array.matches()) {
            return null;
        }
        Class<?> element = array.group(1) == null ? Object.class : find(array.group(1));
        return element == null ? null : add(Class.forName(name, false, element.getClassLoader()));
    }

    private @Nullable Class<?> findNew(String name) throws ClassNotFoundException {
        if (BUILT_IN.matcher(name).matches()) {
            Class<?> type = Class.forName(name, false, loader);
            // The JDK's other classes in these packages are timers, scanners and the like.
            boolean value = !Classes.isJdk(type) || type.isInterface() || Serializable.class.isAssignableFrom(type);
            return value ? addWithSuperclasses(type) : null;
        } else if (packages.stream().anyMatch(name::startsWith)) {
            return addWithItsData(Class.forName(name, false, loader));
        }
        for (Class<?> supertype : supertypes) {
            if (isAtOrBelow(name, supertype.getPackageName())) {
                Class<?> type = Class.forName(name, false, supertype.getClassLoader());
                if (supertype.isAssignableFrom(type)) {
                    return addWithItsData(type);
                }
            }
        }
        return null;
    }

    private static boolean isAtOrBelow(String className, String packageName) {
        return packageName.isEmpty() ? className.indexOf('.') < 0 : className.startsWith(packageName + ".");
    }

    /** Stored bytes chose this class. If it is a service, they must not gain what the service's fields hold. */
    private Class<?> addWithItsData(Class<?> type) {
        TypeGraph.walk(type, held -> isData(held) && addDeclared(held));
        return addWithSuperclasses(type);
    }

    private static boolean isData(Class<?> type) {
        return type.isRecord() || Serializable.class.isAssignableFrom(type);
    }

    private boolean addDeclared(Class<?> type) {
        if (NOT_BY_FIELD.matcher(type.getName()).matches() || byName.size() >= MAX_CLASSES) {
            return false;
        }
        addWithSuperclasses(type);
        if (!Classes.isJdk(type) && !type.isRecord() && !type.isEnum()) {
            supertypes.add(type);
        }
        return true;
    }

    /** A stream names the serializable superclasses of each of its objects too. */
    private Class<?> addWithSuperclasses(Class<?> type) {
        for (Class<?> parent = type.getSuperclass();
                parent != null && Serializable.class.isAssignableFrom(parent);
                parent = parent.getSuperclass()) {
            add(parent);
        }
        return add(type);
    }

    private Class<?> add(Class<?> type) {
        if (byName.size() < MAX_CLASSES) {
            byName.put(type.getName(), type);
        }
        return type;
    }

    private static Pattern readBuiltIn() {
        try (InputStream in = Objects.requireNonNull(TrustedClasses.class.getResourceAsStream("trusted-classes.txt"))) {
            return Pattern.compile(new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> Pattern.quote(line.strip()).replace("*", "\\E[^.]*\\Q"))
                    .collect(Collectors.joining("|")));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
