package io.seawall.internal.codec;

import io.seawall.CodecException;
import io.seawall.IncompatibleValueException;
import io.seawall.admin.SafeText;
import java.io.IOException;
import java.io.ObjectStreamConstants;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Java serialization, with three differences. It reads only {@link TrustedClasses}. It refuses another version of a
 * class, where Java would leave a new field at zero. And it takes plain objects that are not serializable.
 *
 * <p>The stream holds the writer's {@link DeclaredType}, the number of {@linkplain Copy copies}, their classes and
 * those copies if there are any, and then the value. {@link JavaWriter} says why. Each class's description ends with its
 * {@linkplain ClassShape#fingerprint fingerprint}.
 */
final class JavaFormat {
    /** What a caller's stack can be expected to take. */
    private static final int SHALLOW = 150;

    static final int MAX_DEPTH = 50_000;

    private static final int MAX_CLASSES = 100_000;
    private static final int MAX_NAME_LENGTH = 1_000;

    private final TrustedClasses trusted;

    /** The classes that have been read back, so that this is not tried for each value. */
    private final Set<Class<?>> proven = ConcurrentHashMap.newKeySet();

    JavaFormat(TrustedClasses trusted) {
        this.trusted = trusted;
    }

    /** No JSON text starts with the first byte of a serialization stream. */
    static boolean isFormOf(byte[] bytes) {
        return bytes.length > 0 && bytes[0] == (byte) (ObjectStreamConstants.STREAM_MAGIC >> Byte.SIZE);
    }

    byte[] encode(Object value, DeclaredType declared) {
        try {
            try {
                return write(value, declared, false);
            } catch (StackOverflowError deep) {
                // A writer cannot count levels, so only a reader can tell whether there are too many.
                return LargeStack.write(() -> write(value, declared, true));
            }
        } catch (LargeStack.TooDeep deep) {
            throw refusal(value, "it is nested too deeply. Hold a long chain in a list", deep);
        } catch (JavaWriter.Refusal refused) {
            throw refusal(value, String.valueOf(refused.getMessage()), refused);
        } catch (IOException | RuntimeException | LinkageError failure) {
            throw refusal(
                    value,
                    "serializing it fails with " + SafeText.printable(failure.toString())
                            + ". Cache a plain copy of its data",
                    failure);
        }
    }

    Object decode(byte[] bytes, DeclaredType declared) throws IOException {
        try {
            return read(bytes, declared);
        } catch (LargeStack.TooDeep deep) {
            throw new IncompatibleValueException("The stored value is nested too deeply", deep);
        }
    }

    /**
     * Tells whether a stream that has been read names a class with its own serialization methods. The value alone does
     * not show it, since {@code readResolve} can return anything. Data that looks like such a name counts too.
     */
    boolean mayRunHooks(byte[] bytes) {
        for (int at = 0; at + 3 < bytes.length; at++) {
            // A class's name follows this mark and its length.
            int length = bytes[at] == ObjectStreamConstants.TC_CLASSDESC
                    ? (bytes[at + 1] & 0xFF) << Byte.SIZE | (bytes[at + 2] & 0xFF)
                    : 0;
            if (length > 0 && length <= MAX_NAME_LENGTH && at + 3 + length <= bytes.length) {
                Class<?> type = trusted.findKnown(new String(bytes, at + 3, length, StandardCharsets.UTF_8));
                if (type != null
                        && JavaReader.hasFingerprint(type)
                        && ClassShape.of(type).hasHooks()) {
                    return true;
                }
            }
        }
        return false;
    }

    private byte[] write(Object value, DeclaredType declared, boolean deep) throws IOException {
        JavaWriter writer = new JavaWriter(declared, true);
        try {
            return writeWith(writer, value, declared, deep);
        } catch (IOException | RuntimeException failure) {
            if (!writer.hasCopiedSerializable()) {
                throw failure;
            }
            // The part that Java leaves out may be a logger or a lock, which the superclass's constructor makes again.
            return writeWith(new JavaWriter(declared, false), value, declared, deep);
        }
    }

    /** Bytes that no node can read would be stored, and then loaded again and again with nothing to say why. */
    private byte[] writeWith(JavaWriter writer, Object value, DeclaredType declared, boolean deep) throws IOException {
        byte[] bytes = writer.write(value);
        writer.classes().forEach(trusted::written);
        if (deep || writer.hasReplacedView() || !proven.containsAll(writer.classes())) {
            try {
                read(bytes, declared);
            } catch (IncompatibleValueException unreadable) {
                Throwable cause = Objects.requireNonNullElse(unreadable.getCause(), unreadable);
                throw new JavaWriter.Refusal("reading it back fails with " + SafeText.printable(cause.toString())
                        + (writer.hasReplacedView()
                                ? ". If a field holds a view, or is sorted by a lambda, declare it as a List, Set or Map"
                                : ". Cache a plain copy of its data"));
            }
            if (proven.size() < MAX_CLASSES) {
                proven.addAll(writer.classes());
            }
        }
        return bytes;
    }

    private Object read(byte[] bytes, DeclaredType declared) throws IOException {
        try {
            return JavaReader.read(bytes, declared, trusted, SHALLOW);
        } catch (LargeStack.TooDeep deep) {
            return LargeStack.read(() -> JavaReader.read(bytes, declared, trusted, MAX_DEPTH));
        }
    }

    private static CodecException refusal(Object value, String why, Throwable cause) {
        return new CodecException(
                "A " + value.getClass().getName() + " cannot be cached: " + why + "; or give the cache its own codec.",
                cause);
    }
}
