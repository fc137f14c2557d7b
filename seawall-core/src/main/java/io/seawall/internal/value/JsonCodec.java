package io.seawall.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.Codec;
import io.seawall.CodecException;
import java.lang.reflect.Type;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/**
 * The default codec: a value's fields as JSON, read back by the declared type.
 *
 * <p>Whether a value survives that depends on the value as much as on its type, so {@link #encode} reads back what it
 * wrote and refuses anything that differs. Loads pay for this; hits do not.
 */
public final class JsonCodec<V> implements Codec<V> {

    private final Type type;
    private final ObjectWriter writer;
    private final ObjectReader reader;
    private final ValueCheck check;

    private JsonCodec(Type type) {
        // A mapper caches the classes that it meets, so a shared one would outlive their class loader.
        JsonMapper mapper = JsonFormat.newMapper();
        this.type = type;
        JavaType declared = mapper.constructType(type);
        // The Optional adds nothing to the text. Without it, Jackson forgets the type arguments of a sealed root.
        this.writer = mapper.writerFor(mapper.getTypeFactory().constructReferenceType(Optional.class, declared));
        this.reader = mapper.readerFor(declared);
        this.check = new ValueCheck(type);
    }

    /** Returns a codec for values of this declared type. */
    public static <V> Codec<V> of(Type type) {
        return new JsonCodec<>(type);
    }

    @Override
    public byte[] encode(V value) {
        check.requireTree(value);
        try {
            byte[] bytes = writer.writeValueAsBytes(Optional.of(value));
            check.requireSame(value, reader.readValue(bytes));
            return bytes;
        } catch (JacksonException e) {
            throw check.refusal(e);
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public V decode(byte[] bytes) {
        if (type == String.class && isQuoted(bytes)) {
            String text = new String(bytes, 1, bytes.length - 2, UTF_8);
            if (text.indexOf('\\') < 0) {
                return (V) text;
            }
        }
        V value = reader.readValue(bytes);
        if (value == null) {
            throw new CodecException("The stored value is null, not a " + type.getTypeName() + ".");
        }
        return value;
    }

    private static boolean isQuoted(byte[] bytes) {
        return bytes.length >= 2 && bytes[0] == '"' && bytes[bytes.length - 1] == '"';
    }
}
