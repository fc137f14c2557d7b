package io.seawall.internal.codec;

import io.seawall.IncompatibleValueException;
import io.seawall.admin.SafeText;
import io.seawall.internal.reflect.Classes;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.StreamCorruptedException;
import java.io.UTFDataFormatException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one value in the {@link JavaFormat}. */
final class JavaReader extends ObjectInputStream {
    /** A hash table may be several times as long as its entries' bytes. */
    private static final int ARRAY_ELEMENTS_PER_BYTE = 8;

    /** {@code Collections.nCopies} counts as an array, and has next to no bytes. */
    private static final int ARRAY_ELEMENTS_ALWAYS_ALLOWED = 1 << 20;

    /** An overflow within these is a hashCode that goes round a cycle, which no larger stack would help. */
    private static final int FEW_LEVELS = 20;

    private final TrustedClasses trusted;
    private final int maxDepth;

    /** The objects whose later parts are still to come. No other object's fields may be set. */
    private final Set<Object> unfinished = Collections.newSetFromMap(new IdentityHashMap<>());

    private long arrayElementsLeft;
    private long deepest;

    private JavaReader(ByteArrayInputStream bytes, TrustedClasses trusted, int maxDepth) throws IOException {
        super(bytes);
        this.trusted = trusted;
        this.maxDepth = maxDepth;
        this.arrayElementsLeft = ARRAY_ELEMENTS_ALWAYS_ALLOWED + (long) ARRAY_ELEMENTS_PER_BYTE * bytes.available();
        // A filter of the whole JVM still applies.
        setObjectInputFilter(ObjectInputFilter.merge(this::checkLimits, getObjectInputFilter()));
        enableResolveObject(true);
    }

    /**
     * Returns the value.
     *
     * @throws IncompatibleValueException if it is whole as far as it was read, but does not fit this node's classes
     * @throws LargeStack.TooDeep if it has more levels than these
     */
    static Object read(byte[] bytes, DeclaredType declared, TrustedClasses trusted, int maxDepth) throws IOException {
        ByteArrayInputStream source = new ByteArrayInputStream(bytes);
        JavaReader reader = new JavaReader(source, trusted, maxDepth);
        try {
            Object value = reader.readValue(declared);
            // A readObject method may have swallowed the refusal.
            if (reader.deepest <= maxDepth) {
                return value;
            }
        } catch (IOException
                | ReflectiveOperationException
                | RuntimeException
                | LinkageError
                | StackOverflowError failure) {
            boolean smallStack = failure instanceof StackOverflowError && reader.deepest > FEW_LEVELS;
            if (reader.deepest <= maxDepth && !smallStack) {
                // Where bytes are left, it was a readObject method that wanted more than its other version wrote.
                if (failure instanceof StreamCorruptedException
                        || failure instanceof UTFDataFormatException
                        || (failure instanceof EOFException && source.available() == 0)) {
                    throw (IOException) failure;
                }
                throw new IncompatibleValueException(
                        "The stored value does not fit this node's classes: " + SafeText.printable(failure.toString()),
                        failure);
            }
        }
        throw new LargeStack.TooDeep();
    }

    /** The JDK keeps the serialized forms of its own classes compatible. */
    static boolean hasFingerprint(Class<?> type) {
        return !Classes.isJdk(type) && !type.isArray() && !type.isInterface() && !Enum.class.isAssignableFrom(type);
    }

    private Object readValue(DeclaredType declared) throws IOException, ReflectiveOperationException {
        String signature = readUTF();
        if (!declared.fits(signature, trusted)) {
            throw new InvalidClassException(signature, "it is not a " + declared.name());
        }
        int copies = readInt();
        if (copies > 0) {
            readObject(); // The classes, which are checked as they are read.
        }
        for (int left = copies; left > 0; left--) {
            Object[] parts = (Object[]) readObject();
            Object copy = readObject();
            if (unfinished.remove(copy)) {
                setFields(copy, parts, false);
            }
        }
        Object value = readObject();
        if (!unfinished.isEmpty()) {
            throw new StreamCorruptedException("An object lacks its fields");
        } else if (!declared.isInstance(value)) {
            throw new InvalidClassException("It is not a " + declared.name());
        }
        return value;
    }

    private ObjectInputFilter.Status checkLimits(ObjectInputFilter.FilterInfo info) {
        deepest = Math.max(deepest, info.depth());
        arrayElementsLeft -= Math.max(0, info.arrayLength());
        return deepest > maxDepth || arrayElementsLeft < 0
                ? ObjectInputFilter.Status.REJECTED
                : ObjectInputFilter.Status.UNDECIDED;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass stored) throws IOException {
        Class<?> type = trusted.require(stored.getName());
        if (hasFingerprint(type) && readInt() != ClassShape.of(type).fingerprint()) {
            throw new InvalidClassException(type.getName(), "its fields have changed");
        }
        return type;
    }

    @Override
    @SuppressWarnings("deprecation") // The only way to the class without an instance.
    protected Class<?> resolveProxyClass(String[] names) throws IOException {
        Class<?>[] interfaces = new Class<?>[names.length];
        ClassLoader loader = null;
        for (int i = 0; i < names.length; i++) {
            interfaces[i] = trusted.require(names[i]);
            if (loader == null || !Modifier.isPublic(interfaces[i].getModifiers())) {
                loader = interfaces[i].getClassLoader();
            }
        }
        return java.lang.reflect.Proxy.getProxyClass(loader, interfaces);
    }

    @Override
    protected @Nullable Object resolveObject(@Nullable Object read) throws IOException {
        if (!(read instanceof Copy copy)) {
            return read;
        }
        Class<?> type = copy.type();
        if (Classes.isJdk(type)) {
            return JdkCopies.rebuild(copy);
        }
        ClassShape shape = ClassShape.of(type);
        if (!shape.isPlain() || Modifier.isAbstract(type.getModifiers())) {
            throw new InvalidClassException(type.getName(), "it is not a plain class");
        }
        try {
            if (type.isRecord()) {
                return shape.instances().newRecord(copy.parts());
            }
            Object blank = shape.instances().newBlank();
            setFields(blank, copy.parts(), true);
            unfinished.add(blank);
            return blank;
        } catch (ReflectiveOperationException refused) {
            throw new IOException(type.getName() + " cannot be built", refused);
        }
    }

    private static void setFields(Object target, @Nullable Object[] parts, boolean nullsToo)
            throws IllegalAccessException {
        List<Field> fields = ClassShape.of(target.getClass()).fields();
        for (int i = 0; i < fields.size(); i++) {
            if (nullsToo || parts[i] != null) {
                fields.get(i).set(target, parts[i]);
            }
        }
    }
}
