package io.seawall.internal.codec;

import io.seawall.IncompatibleValueException;
import io.seawall.admin.CopyableCodec;
import java.io.IOException;

/** The default codec for one declared type. The first byte tells its two forms apart. */
record TypeCodec(DeclaredType type, JsonCodec json, JavaFormat java) implements CopyableCodec<Object> {
    @Override
    public boolean allowsCopies(byte[] bytes) {
        return !JavaFormat.isFormOf(bytes) || !java.mayRunHooks(bytes);
    }

    @Override
    public byte[] encode(Object value) {
        byte[] text = json.encodeIfFaithful(value);
        return text != null ? text : java.encode(value, type);
    }

    @Override
    public Object decode(byte[] bytes) throws IOException {
        if (JavaFormat.isFormOf(bytes)) {
            return java.decode(bytes, type);
        }
        Object value = json.decode(bytes);
        if (!type.isInstance(value)) {
            throw new IncompatibleValueException("The stored value is not a " + type.name(), null);
        }
        return value;
    }
}
