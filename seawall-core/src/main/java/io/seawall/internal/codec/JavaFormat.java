package io.seawall.internal.codec;

import io.seawall.CodecException;
import io.seawall.IncompatibleValueException;
import io.seawall.admin.SafeText;
import java.io.IOException;
import java.io.ObjectStreamConstants;

/**
 * Java serialization, with three differences. It reads only {@link TrustedClasses}. It refuses another version of a
 * class, where Java would leave a new field at zero. And it takes plain objects that are not serializable.
 *
 * <p>The stream holds the writer's {@link DeclaredType}, the number of {@linkplain Copy copies}, their classes and those copies if there are any, and then
 * the value. {@link JavaWriter} says why. Each class's description ends with its {@linkplain ClassShape#fingerprint
 * fingerprint}.
 */
final class JavaFormat {
    /** What a caller's stack can be expected to take. */
    private static final int SHALLOW = 150;

    static final int MAX_DEPTH = 50_000;

    private final TrustedClasses trusted;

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
                return JavaWriter.write(value, declared, trusted);
            } catch (StackOverflowError deep) {
                byte[] bytes = LargeStack.write(() -> JavaWriter.write(value, declared, trusted));
                // A writer cannot count levels, so only a reader can tell whether there are too many.
                readDeep(bytes, declared);
                return bytes;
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
            try {
                return JavaReader.read(bytes, declared, trusted, SHALLOW);
            } catch (LargeStack.TooDeep deep) {
                return readDeep(bytes, declared);
            }
        } catch (LargeStack.TooDeep deep) {
            throw new IncompatibleValueException("The stored value is nested too deeply", deep);
        }
    }

    private Object readDeep(byte[] bytes, DeclaredType declared) throws IOException {
        return LargeStack.read(() -> JavaReader.read(bytes, declared, trusted, MAX_DEPTH));
    }

    private static CodecException refusal(Object value, String why, Throwable cause) {
        return new CodecException(
                "A " + value.getClass().getName() + " cannot be cached: " + why + "; or give the cache its own codec.",
                cause);
    }
}
