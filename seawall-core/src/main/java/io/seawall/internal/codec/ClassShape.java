package io.seawall.internal.codec;

import io.seawall.CodecException;
import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.io.Externalizable;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a class outside the JDK keeps its state. It is worked out once for each class, and runs none of its code. */
final class ClassShape {
    private static final Set<String> HOOKS = Set.of("writeObject", "readObject", "writeReplace", "readResolve");

    private static final ClassValue<ClassShape> SHAPES = new ClassValue<>() {
        @Override
        protected ClassShape computeValue(Class<?> type) {
            return new ClassShape(type);
        }
    };

    private final Class<?> type;
    private final boolean hooks;
    private final boolean hidesAField;
    private final boolean extendsJdkState;
    private final List<Field> transients;
    private final List<Field> captured;
    private final @Nullable List<Field> state;
    private final @Nullable Field singleton;
    private final int fingerprint;
    private volatile @Nullable Instances instances;
    private volatile Template.@Nullable Maker maker;

    private ClassShape(Class<?> type) {
        this.type = type;
        List<Class<?>> owners = new ArrayList<>();
        for (Class<?> owner = type; owner != null && !Classes.isJdk(owner); owner = owner.getSuperclass()) {
            owners.add(owner);
        }
        List<Field> all = owners.stream()
                .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
        this.hooks = Externalizable.class.isAssignableFrom(type)
                || (Serializable.class.isAssignableFrom(type) && owners.stream().anyMatch(ClassShape::declaresHooks));
        this.transients = all.stream()
                .filter(field -> Modifier.isTransient(field.getModifiers()) && !field.isSynthetic())
                .filter(Field::trySetAccessible)
                .toList();
        this.captured = all.stream()
                .filter(field -> field.isSynthetic() && !Modifier.isTransient(field.getModifiers()))
                .filter(Field::trySetAccessible)
                .toList();
        this.extendsJdkState = !hasStatelessBase(type);
        this.state = type.isHidden() ? null : readableState(type);
        List<String> names = all.stream().map(Field::getName).toList();
        this.hidesAField = all.stream()
                .filter(Classes::isState)
                .anyMatch(field -> names.indexOf(field.getName()) != names.lastIndexOf(field.getName()));
        this.singleton = all.isEmpty() ? singletonOf(type) : null;
        this.fingerprint = fingerprintOf(type, all, hooks);
    }

    static ClassShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    /** Tells whether copying its fields copies it. */
    boolean isPlain() {
        return state != null && captured.isEmpty() && !extendsJdkState && !hooks;
    }

    /**
     * Tells whether decoding sets all its fields from the bytes, and runs none of its code but a record's constructor.
     *
     * @param json false for the binary form, which runs the constructor of a superclass that is not serializable
     */
    boolean isBuiltFromFieldsAlone(boolean json) {
        Class<?> base = Classes.jdkBase(type);
        return isPlain()
                && !hasTransients()
                && !isSingleton()
                && (base == Object.class || base == Record.class)
                && !Collection.class.isAssignableFrom(type)
                && !Map.class.isAssignableFrom(type)
                && (json || !Serializable.class.isAssignableFrom(type) || isSerializableUpTo(base));
    }

    private boolean isSerializableUpTo(Class<?> base) {
        Class<?> owner = type;
        while (Serializable.class.isAssignableFrom(owner)) {
            owner = owner.getSuperclass();
        }
        return owner == base;
    }

    /** Returns the one maker of copies of a class that {@linkplain #isBuiltFromFieldsAlone allows them}. */
    Template.Maker maker() throws ReflectiveOperationException {
        Template.Maker known = maker;
        if (known == null) {
            Template.Maker made = instances().newMaker(type, fields());
            synchronized (this) {
                known = Objects.requireNonNullElse(maker, made);
                maker = known;
            }
        }
        return known;
    }

    /** Tells whether a stored field has the name of another field, in a superclass or a subclass. */
    boolean hidesAField() {
        return hidesAField;
    }

    /** Tells whether a superclass in the JDK keeps a part of its state, as {@code ArrayList} does for a page. */
    boolean extendsJdkState() {
        return extendsJdkState;
    }

    /** Tells whether it has no state and one instance, as a Kotlin {@code object} has. */
    boolean isSingleton() {
        return singleton != null;
    }

    /** Tells whether Java serialization calls methods of its own, such as {@code readObject}. */
    boolean hasHooks() {
        return hooks;
    }

    boolean hasTransients() {
        return !transients.isEmpty();
    }

    /** Returns the fields of a plain class. */
    List<Field> fields() {
        return Objects.requireNonNull(state);
    }

    /** Returns the fields of any class, or none if its module hides them. */
    List<Field> readableFields() {
        return Objects.requireNonNullElse(state, List.of());
    }

    /** Returns a number that changes when a field is added, removed, renamed or given another type. */
    int fingerprint() {
        return fingerprint;
    }

    /** Tells whether an inner class holds an enclosing object or a variable that is not serializable. */
    boolean capturesUnserializable(Object value) {
        return captured.stream()
                .map(field -> Classes.read(field, value))
                .anyMatch(held -> held != null && !(held instanceof Serializable));
    }

    /** Tells whether Java serialization would drop the fields of a superclass that is not serializable. */
    boolean hasUnserializedFields() {
        return fields().stream().anyMatch(field -> !Serializable.class.isAssignableFrom(field.getDeclaringClass()));
    }

    /** Returns the maker of a plain class's instances. The first call may run the class's constructor. */
    Instances instances() {
        Instances known = instances;
        if (known == null) {
            known = new Instances(type, transients, singleton);
            instances = known;
        }
        return known;
    }

    /** Tells whether this is a record whose constructor, given its own components, would change or refuse them. */
    boolean changesWhenRebuilt(Object value) {
        if (!type.isRecord()) {
            return false;
        }
        List<Field> fields = fields();
        @Nullable Object[] components = new Object[fields.size()];
        Arrays.setAll(components, i -> Classes.read(fields.get(i), value));
        try {
            Object again = instances().newRecord(components);
            for (int i = 0; i < components.length; i++) {
                Object component = components[i];
                // Other components may be defensive copies, which need not be equal.
                boolean comparable = component != null && Scalar.of(component.getClass()) != null;
                if (comparable && !Objects.equals(component, Classes.read(fields.get(i), again))) {
                    return true;
                }
            }
            return false;
        } catch (ReflectiveOperationException refused) {
            return true;
        }
    }

    private static boolean declaresHooks(Class<?> owner) {
        return Arrays.stream(owner.getDeclaredMethods()).anyMatch(method -> HOOKS.contains(method.getName()))
                || Arrays.stream(owner.getDeclaredFields())
                        .anyMatch(field -> field.getName().equals("serialPersistentFields"));
    }

    private static @Nullable Field singletonOf(Class<?> type) {
        List<Field> constants = Arrays.stream(type.getDeclaredFields())
                .filter(field -> field.getType() == type && Modifier.isFinal(field.getModifiers()))
                .toList();
        boolean onlyOne = constants.size() == 1
                && Arrays.stream(type.getDeclaredConstructors())
                        .allMatch(constructor -> Modifier.isPrivate(constructor.getModifiers()));
        return onlyOne && constants.get(0).trySetAccessible() ? constants.get(0) : null;
    }

    private static boolean hasStatelessBase(Class<?> type) {
        Class<?> base = Classes.jdkBase(type);
        boolean abstractCollection =
                base.getName().startsWith("java.util.Abstract") && Modifier.isAbstract(base.getModifiers());
        return !type.isArray() && (base == Object.class || base == Record.class || abstractCollection);
    }

    private static @Nullable List<Field> readableState(Class<?> type) {
        try {
            return Classes.state(type);
        } catch (CodecException closedModule) {
            return null;
        }
    }

    private static int fingerprintOf(Class<?> type, List<Field> all, boolean hooks) {
        return all.stream()
                // A hook may write transient fields too.
                .filter(field -> hooks || !Modifier.isTransient(field.getModifiers()))
                .filter(field -> !field.isSynthetic())
                .map(field -> field.getDeclaringClass().getName() + "." + field.getName() + ":" + typeNameOf(field))
                // A record's fields are stored in the order of its components.
                .sorted((a, b) -> type.isRecord() ? 0 : a.compareTo(b))
                .collect(Collectors.joining(";"))
                .hashCode();
    }

    private static String typeNameOf(Field field) {
        try {
            return field.getGenericType().getTypeName();
        } catch (TypeNotPresentException optionalLibrary) {
            return field.getType().getName();
        }
    }
}
