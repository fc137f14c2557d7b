package io.seawall.spring.internal.keys;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.objenesis.ObjenesisStd;
import org.springframework.objenesis.instantiator.ObjectInstantiator;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** What is decided once about a class that occurs in keys. */
final class KeyClass {
    private static final List<Class<?>> SCALARS = List.of(
            CharSequence.class,
            Number.class,
            Boolean.class,
            Character.class,
            UUID.class,
            Temporal.class,
            TemporalAmount.class,
            MonthDay.class,
            ZoneId.class,
            URI.class,
            Currency.class,
            Locale.class);

    private static final Set<Kind> BARE_KINDS = Set.of(Kind.SCALAR, Kind.ENUM, Kind.FIELDS, Kind.OPAQUE);

    enum Kind {
        /** Its {@code toString} is its whole value. */
        SCALAR,
        ENUM,
        /** Its {@code toString} drops milliseconds and depends on the JVM's time zone. */
        DATE,
        /** An array, or any collection but a set. */
        SEQUENCE,
        SET,
        MAP,
        OPTIONAL,
        HIBERNATE_PROXY,
        /** It has its own {@code equals}, and fields that can be read. */
        FIELDS,
        /** Only its {@code toString} can tell instances apart. */
        OPAQUE
    }

    final Class<?> type;
    final Kind kind;
    final boolean jdk;
    final boolean hasToString;

    /** Whether a class outside the JDK declares its {@code toString}. */
    final boolean hasOwnToString;

    /** Whether it is a collection or a map with other fields beside its content. */
    final boolean hasMoreThanContent;

    /** Whether Spring's default converters turn it into a string. */
    final boolean convertible;

    /** Whether it is a record whose {@code equals} the compiler wrote. */
    final boolean equalByAllFields;

    /** Whether it is such a record, and its {@code toString} is sure to show every field. */
    final boolean showsAllFields;

    /** Whether each constant of an enum has a {@code toString} of its own. */
    final boolean distinctLabels;

    /** All instance fields, in an order that is the same in every JVM; none if they cannot be read. */
    final List<Field> fields;

    /** Whether no field is transient or synthetic. */
    final boolean allFieldsAreState;

    final Entities.@Nullable Mapping entity;
    final AtomicBoolean reported = new AtomicBoolean();

    private final SingletonSupplier<Boolean> mayBeBare = SingletonSupplier.of(this::printsBare);
    private final @Nullable Object[] blanks;
    private final @Nullable Constructor<?> canonical;
    private final @Nullable ObjectInstantiator<?> instantiator;

    KeyClass(Class<?> type) {
        this.type = type;
        jdk = isJdk(type);
        Method toString = method(type, "toString");
        Method equals = method(type, "equals", Object.class);
        hasToString = toString.getDeclaringClass() != Object.class;
        hasOwnToString = !isJdk(toString.getDeclaringClass());
        hasMoreThanContent = (Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type))
                && Stream.<Class<?>>iterate(type, owner -> owner != null && !isJdk(owner), Class::getSuperclass)
                        .flatMap(owner -> declaredFields(owner).stream())
                        .anyMatch(field -> isState(field)
                                && !Map.class.isAssignableFrom(field.getType())
                                && !Collection.class.isAssignableFrom(field.getType()));
        convertible = DefaultConversionService.getSharedInstance().canConvert(type, String.class);
        List<Field> readable = readableFields(type);
        kind = kindOf(type, readable != null && equals.getDeclaringClass() != Object.class);
        fields = Objects.requireNonNullElse(readable, List.of());
        // The compiler makes these methods final, which nobody does by hand in a class that is final already.
        equalByAllFields = type.isRecord() && Modifier.isFinal(equals.getModifiers());
        showsAllFields = equalByAllFields
                && Modifier.isFinal(toString.getModifiers())
                && fields.stream()
                        .noneMatch(field -> field.getType() == byte[].class || field.getType() == char[].class);
        distinctLabels = type.isEnum()
                && Arrays.stream(type.getEnumConstants())
                                .map(String::valueOf)
                                .distinct()
                                .count()
                        == type.getEnumConstants().length;
        allFieldsAreState = fields.stream().allMatch(KeyClass::isState);
        entity = Entities.mappingOf(type, fields);
        blanks = fields.stream()
                .map(field -> Array.get(Array.newInstance(field.getType(), 1), 0))
                .toArray();
        canonical = readable != null && type.isRecord() ? canonicalConstructor() : null;
        instantiator = readable != null && !type.isRecord() ? new ObjenesisStd(false).getInstantiatorOf(type) : null;
    }

    static boolean isState(Field field) {
        return !Modifier.isTransient(field.getModifiers()) && !field.isSynthetic();
    }

    /** Tells whether a {@code toString} is a value such as {@code 42} or {@code eu:42}, and not a description. */
    boolean isBare(String shown) {
        return !shown.contains(type.getSimpleName());
    }

    /** Tells, with no instance at hand, whether instances may go by a bare text. */
    boolean mayBeBare() {
        return mayBeBare.obtain();
    }

    private boolean printsBare() {
        if (jdk || !hasToString || showsAllFields || !BARE_KINDS.contains(kind)) {
            return false;
        }
        try {
            return fields.isEmpty() || isBare(String.valueOf(build(blanks()).toString()));
        } catch (RuntimeException needsItsFields) {
            return true;
        }
    }

    static boolean isAbstract(Class<?> type) {
        return Modifier.isAbstract(type.getModifiers()) && !type.isPrimitive() && !type.isArray() && !type.isEnum();
    }

    @Nullable
    Object[] valuesOf(Object instance) {
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = ReflectionUtils.getField(fields.get(i), instance);
        }
        return values;
    }

    /** Returns null, zero or false for each field. */
    @Nullable
    Object[] blanks() {
        return blanks.clone();
    }

    /** Makes an instance with these fields. It runs no constructor but a record's, whose exceptions it throws. */
    Object build(@Nullable Object[] values) {
        if (canonical != null) {
            try {
                return canonical.newInstance(values);
            } catch (ReflectiveOperationException refused) {
                throw new IllegalArgumentException(refused);
            }
        }
        Object instance = Objects.requireNonNull(instantiator).newInstance();
        for (int i = 0; i < values.length; i++) {
            ReflectionUtils.setField(fields.get(i), instance, values[i]);
        }
        return instance;
    }

    /** Brings an instance from {@link #build} up to date after one value has changed. It may return another. */
    Object update(Object built, @Nullable Object[] values, int changed) {
        if (canonical != null) {
            return build(values);
        }
        ReflectionUtils.setField(fields.get(changed), built, values[changed]);
        return built;
    }

    private Kind kindOf(Class<?> type, boolean comparesFields) {
        if (type.isEnum()) {
            return Kind.ENUM;
        } else if (hasToString
                && SCALARS.stream().anyMatch(scalar -> scalar.isAssignableFrom(type))
                && (jdk || Number.class.isAssignableFrom(type) || CharSequence.class.isAssignableFrom(type))) {
            return Kind.SCALAR;
        } else if (jdk && Date.class.isAssignableFrom(type)) {
            return Kind.DATE;
        } else if (Set.class.isAssignableFrom(type)) {
            return Kind.SET;
        } else if (type.isArray()
                || Collection.class.isAssignableFrom(type)
                || ByteBuffer.class.isAssignableFrom(type)) {
            return Kind.SEQUENCE;
        } else if (Map.class.isAssignableFrom(type)) {
            return Kind.MAP;
        } else if (type == Optional.class) {
            return Kind.OPTIONAL;
        } else if (Entities.isProxy(type)) {
            return Kind.HIBERNATE_PROXY;
        }
        return comparesFields ? Kind.FIELDS : Kind.OPAQUE;
    }

    /** Returns null for a class with state that reflection cannot reach, or that is not safe to copy. */
    private static @Nullable List<Field> readableFields(Class<?> type) {
        if (isJdk(type)
                || type.isArray()
                || type.isHidden()
                || Modifier.isAbstract(type.getModifiers())
                || type.getName().contains("$$")
                || method(type, "finalize").getDeclaringClass() != Object.class) {
            return null;
        }
        List<Field> fields = new ArrayList<>();
        Class<?> owner = type;
        for (; !isJdk(owner); owner = owner.getSuperclass()) {
            fields.addAll(0, declaredFields(owner));
        }
        boolean readable = (owner == Object.class || owner == Record.class)
                && fields.stream().allMatch(Field::trySetAccessible);
        return readable ? List.copyOf(fields) : null;
    }

    private static List<Field> declaredFields(Class<?> owner) {
        Stream<Field> declared =
                Arrays.stream(owner.getDeclaredFields()).filter(field -> !Modifier.isStatic(field.getModifiers()));
        if (!owner.isRecord()) {
            return declared.sorted(Comparator.comparing(Field::getName)).toList();
        }
        List<String> components = Arrays.stream(owner.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        return declared.sorted(Comparator.comparingInt(field -> components.indexOf(field.getName())))
                .toList();
    }

    private Constructor<?> canonicalConstructor() {
        try {
            return ReflectionUtils.accessibleConstructor(
                    type, fields.stream().map(Field::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor", e);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    private static Method method(Class<?> type, String name, Class<?>... parameters) {
        Method own = ReflectionUtils.findMethod(type, name, parameters);
        return own != null ? own : Objects.requireNonNull(ReflectionUtils.findMethod(Object.class, name, parameters));
    }
}
