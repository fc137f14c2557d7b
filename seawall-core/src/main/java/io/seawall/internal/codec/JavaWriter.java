package io.seawall.internal.codec;

import io.seawall.internal.reflect.Classes;
import io.seawall.internal.reflect.Scalar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes one value in the {@link JavaFormat}. A value that is serializable throughout takes one pass.
 *
 * <p>A {@link Copy} cannot simply be written in its object's place: a reference to it from its own fields would be read
 * before there is an object to refer to. So the first pass only lists the objects that need a copy, each after those
 * that it holds. The second writes them in that order, ahead of the value: for each its parts, then the object. Where a
 * cycle reaches an object early, the reader makes it with its scalar fields, and sets the others when their turn comes.
 */
final class JavaWriter {
    /** These lists of Guava's are serializable, but the function in them seldom is. */
    private static final String TRANSFORMED_LIST = "com.google.common.collect.Lists$Transforming";

    private final DeclaredType declared;

    /** Whether to copy a serializable object of which Java would lose a part. */
    private final boolean copiesSerializable;

    private final IdentityHashMap<Object, Object> standIns = new IdentityHashMap<>();
    private final List<Listed> listed = new ArrayList<>();
    private final List<Object> holders = new ArrayList<>();
    private final Set<Class<?>> classes = new LinkedHashSet<>();
    private boolean copiedSerializable;
    private boolean replacedView;

    /** Whether it only tries out a comparator, which may hold the very set that it sorts. */
    private boolean trial;

    /** The message says what is wrong, and what to do. */
    static final class Refusal extends IOException {
        Refusal(String message) {
            super(message);
        }
    }

    JavaWriter(DeclaredType declared, boolean copiesSerializable) {
        this.declared = declared;
        this.copiesSerializable = copiesSerializable;
    }

    /** Returns the classes that it has written. */
    Set<Class<?>> classes() {
        return classes;
    }

    boolean hasCopiedSerializable() {
        return copiedSerializable;
    }

    /** Tells whether it has put a plain collection in another's place, where that may not fit. */
    boolean hasReplacedView() {
        return replacedView;
    }

    byte[] write(Object value) throws IOException {
        byte[] bytes = pass(value, List.of());
        if (listed.isEmpty()) {
            return bytes;
        }
        classes.remove(Listed.class);
        return pass(value, List.copyOf(listed));
    }

    private byte[] pass(Object value, List<Listed> copies) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
        // Not closed: that frees nothing, and a stream that has overflowed the stack may not be flushed.
        Output out = new Output(bytes, !copies.isEmpty());
        out.writeUTF(declared.signature());
        out.writeInt(copies.size());
        if (!copies.isEmpty()) {
            // In the first pass's order, since a reader may trust a class only for being in a field of an earlier one.
            out.writeObject(classes.toArray(Class<?>[]::new));
        }
        for (Listed copy : copies) {
            out.writeObject(copy.laterParts());
            copy.partsAreWritten = true;
            out.writeObject(copy.original);
        }
        out.writeObject(value);
        out.flush();
        return bytes.toByteArray();
    }

    /** Returns what the first pass writes for an object. */
    private Object standInFor(Object value) throws Refusal {
        Class<?> type = value.getClass();
        if (Classes.isJdk(type)) {
            return value instanceof Serializable ? withoutLambdaOrder(value) : standInForJdk(value);
        }
        ClassShape shape = ClassShape.of(type);
        holders.add(value);
        if (shape.isPlain() && shape.changesWhenRebuilt(value)) {
            throw new Refusal(
                    "the constructor of " + type.getName() + " changes or refuses the record's own components,"
                            + " so they would not come back. Move that step to a factory method");
        }
        if (value instanceof Serializable
                && !shape.capturesUnserializable(value)
                && !type.getName().startsWith(TRANSFORMED_LIST)) {
            boolean losesPart = copiesSerializable
                    && shape.isPlain()
                    && !(value instanceof Collection || value instanceof Map)
                    && (shape.isSingleton() || shape.hasUnserializedFields() || hasPresetsToKeep(shape, value));
            copiedSerializable |= losesPart;
            return losesPart ? copyByFields(value, shape) : value;
        }
        // A collection's transient fields may be where its elements are.
        boolean byFields =
                shape.isPlain() && !(shape.hasTransients() && (value instanceof Collection || value instanceof Map));
        if (byFields && !isViewOfLibrary(value)) {
            return copyByFields(value, shape);
        }
        return contentsOf(value);
    }

    /** Guava's views hold functions, and are meant to be used through an interface. */
    private static boolean isViewOfLibrary(Object value) {
        return (value instanceof Collection || value instanceof Map)
                && value.getClass().getName().startsWith("com.google.common.collect.");
    }

    private static boolean hasPresetsToKeep(ClassShape shape, Object value) {
        return shape.hasTransients()
                && shape.instances().hasPresets()
                && shape.instances().stillHasPresets(value);
    }

    /** A set or a map whose comparator cannot be stored keeps its order, where it is not declared as sorted. */
    private Object withoutLambdaOrder(Object value) {
        Comparator<?> order = trial ? null : JdkCopies.comparatorOf(value);
        if (order == null || canWrite(order)) {
            return value;
        }
        Object ordered = JdkCopies.inFixedOrder(value, order);
        if (ordered == null || !declared.takesInPlaceOf(value, ordered)) {
            return value; // It is refused when its comparator is reached.
        }
        replacedView = true;
        return ordered;
    }

    private boolean canWrite(Comparator<?> order) {
        JavaWriter writer = new JavaWriter(declared, false);
        writer.trial = true;
        try {
            writer.pass(order, List.of());
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    private Object standInForJdk(Object value) throws Refusal {
        Copy copy = JdkCopies.copyOf(value);
        if (copy == null) {
            return contentsOf(value);
        }
        return value instanceof Optional<?> optional && !isScalar(optional.orElse(null))
                ? new Listed(value, copy, true, listed)
                : copy;
    }

    private Object contentsOf(Object view) throws Refusal {
        Object contents = JdkCopies.contentsOf(view);
        if (contents != null && declared.takesInPlaceOf(view, contents)) {
            replacedView = true;
            return contents;
        }
        Class<?> type = view.getClass();
        String place = placeOf(view);
        if (contents != null) {
            throw new Refusal(place + " a " + type.getName() + ", which is not Serializable. Declare it as a List,"
                    + " Set or Map, so that a copy of its contents can take its place");
        } else if (type.isHidden()) {
            throw new Refusal(place + " a lambda. Use a Serializable class in its place, such as"
                    + " Comparator.reverseOrder() or an enum, or leave it out");
        } else if (!Classes.isJdk(type) && Classes.capturesScope(type)) {
            throw new Refusal(place + " a " + type.getName()
                    + ", an inner class that holds on to its surroundings. Make it a static class or a record");
        }
        throw new Refusal(place + " a " + type.getName()
                + ", which is not Serializable. Leave it out, or make its field transient");
    }

    private String placeOf(Object refused) {
        for (Object holder : holders) {
            ClassShape shape = ClassShape.of(holder.getClass());
            for (Field field : shape.isPlain() ? shape.fields() : List.<Field>of()) {
                if (isSame(Classes.read(field, holder), refused)) {
                    return "the field " + field.getDeclaringClass().getName() + "." + field.getName() + " holds";
                }
            }
        }
        return "it is or holds";
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(@Nullable Object one, Object other) {
        return one == other;
    }

    private Object copyByFields(Object value, ClassShape shape) {
        classes.add(value.getClass());
        List<Field> fields = shape.fields();
        @Nullable Object[] parts = new Object[fields.size()];
        Arrays.setAll(parts, i -> Classes.read(fields.get(i), value));
        Copy copy = new Copy(value.getClass(), parts);
        // A record of scalars cannot be part of a cycle, so its copy can stand in its place.
        boolean inPlace = value instanceof Record && Arrays.stream(parts).allMatch(JavaWriter::isScalar);
        return inPlace ? copy : new Listed(value, copy, value instanceof Record, listed);
    }

    private static boolean isScalar(@Nullable Object part) {
        return part == null || part instanceof Enum || Scalar.of(part.getClass()) != null;
    }

    /** The first pass's stand-in. It follows an object's parts, and then puts itself on the list. */
    private static final class Listed implements Serializable {
        final transient Object original;
        private final transient Copy whole;

        /** Whether it cannot be made before its parts, as a record cannot. */
        private final transient boolean needsParts;

        private final transient List<Listed> list;
        private transient @Nullable Copy early;
        transient boolean partsAreWritten;

        Listed(Object original, Copy whole, boolean needsParts, List<Listed> list) {
            this.original = original;
            this.whole = whole;
            this.needsParts = needsParts;
            this.list = list;
        }

        @Nullable
        Object[] laterParts() {
            return needsParts ? whole.parts() : partsThatAreScalar(false);
        }

        Copy copy() throws Refusal {
            if (needsParts && !partsAreWritten) {
                throw new Refusal("a " + original.getClass().getName() + " in it refers back to itself, and cannot be"
                        + " built before its parts. Make the back reference transient, or use a plain class there");
            }
            if (early == null) {
                early = needsParts ? whole : new Copy(whole.type(), partsThatAreScalar(true));
            }
            return early;
        }

        private @Nullable Object[] partsThatAreScalar(boolean scalar) {
            @Nullable Object[] parts = whole.parts().clone();
            for (int i = 0; i < parts.length; i++) {
                if (isScalar(parts[i]) != scalar) {
                    parts[i] = null;
                }
            }
            return parts;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            for (Object part : laterParts()) {
                out.writeObject(part);
            }
            list.add(this);
        }
    }

    private final class Output extends ObjectOutputStream {
        private final boolean second;

        Output(ByteArrayOutputStream bytes, boolean second) throws IOException {
            super(bytes);
            this.second = second;
            enableReplaceObject(true);
        }

        @Override
        protected void annotateClass(Class<?> type) throws IOException {
            classes.add(type);
            if (JavaReader.hasFingerprint(type)) {
                writeInt(ClassShape.of(type).fingerprint());
            }
        }

        @Override
        protected void annotateProxyClass(Class<?> type) {
            classes.addAll(List.of(type.getInterfaces()));
        }

        @Override
        protected Object replaceObject(Object value) throws IOException {
            if (value instanceof String
                    || value instanceof Enum
                    || value.getClass().isArray()) {
                return value;
            }
            // Kept here too, as the stream forgets an object that it has reached through writeReplace.
            Object standIn = standIns.get(value);
            if (standIn == null) {
                standIn = standInFor(value);
                if (isSame(standIn, value)) {
                    return value;
                } else if (second && standIn instanceof Listed) {
                    throw new Refusal("a writeObject method in it writes a new "
                            + value.getClass().getName() + ". Make that class Serializable");
                }
                standIns.put(value, standIn);
            }
            return second && standIn instanceof Listed copied ? copied.copy() : standIn;
        }
    }
}
