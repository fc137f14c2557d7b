package io.seawall.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.IncompatibleValueException;
import io.seawall.admin.SafeText;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** A value's fields as JSON, read back by the declared type. */
final class JsonCodec {
    private final JsonMapper mapper;
    private final JsonTypes types;
    private final JavaType declared;

    // Made at first use: making them inspects every class of the type, which fails for some that never come this way.
    private volatile @Nullable ObjectWriter writer;
    private volatile @Nullable ObjectReader reader;

    JsonCodec(JsonMapper mapper, JsonTypes types, JavaType declared) {
        this.mapper = mapper;
        this.types = types;
        this.declared = declared;
    }

    /** Returns null if the value would not come back as it is. */
    byte @Nullable [] encodeIfFaithful(Object value) {
        try {
            // JSON's null, which is what an empty Optional gives, is not a value.
            return !isEmptyOptional(value) && JsonFidelity.holds(types, value, declared)
                    ? writer().with(CollectionMarks.newWriter()).writeValueAsBytes(Optional.of(value))
                    : null;
        } catch (RuntimeException | LinkageError | StackOverflowError notAsDeclared) {
            return null;
        }
    }

    Object decode(byte[] bytes) throws IOException {
        if (declared.hasRawClass(String.class) && isQuoted(bytes)) {
            String text = new String(bytes, 1, bytes.length - 2, UTF_8);
            if (text.indexOf('\\') < 0) {
                return text;
            }
        }
        Object value;
        try {
            value = read(bytes);
        } catch (RuntimeException | LinkageError failure) {
            requireWellFormed(bytes);
            String why = failure instanceof JacksonException known ? known.getOriginalMessage() : failure.toString();
            throw new IncompatibleValueException(
                    "The stored value is not this version's " + declared.toCanonical() + ": " + SafeText.printable(why),
                    failure);
        }
        if (value == null) {
            throw new IOException("The stored value is null, not a " + declared.toCanonical());
        }
        return value;
    }

    private @Nullable Object read(byte[] bytes) throws IOException {
        ObjectReader known = reader;
        if (known == null) {
            known = mapper.readerFor(declared);
            reader = known;
        }
        ObjectReader withText = known.withAttribute(CollectionMarks.TEXT, bytes);
        try {
            return withText.readValue(bytes);
        } catch (StackOverflowError smallStack) {
            return LargeStack.read(() -> withText.readValue(bytes));
        }
    }

    private ObjectWriter writer() {
        ObjectWriter known = writer;
        if (known == null) {
            // The Optional adds nothing to the text. Without it, Jackson forgets the type arguments of a sealed root.
            known = mapper.writerFor(mapper.getTypeFactory().constructReferenceType(Optional.class, declared));
            writer = known;
        }
        return known;
    }

    /** Tells damaged text from the JSON of another type. */
    private void requireWellFormed(byte[] bytes) throws IOException {
        try (JsonParser parser = mapper.createParser(bytes)) {
            if (parser.nextToken() == null || parser.skipChildren().nextToken() != null) {
                throw new IOException("The stored bytes are not one JSON value");
            }
        } catch (JacksonException damaged) {
            throw new IOException("The stored bytes are not JSON", damaged);
        }
    }

    private static boolean isEmptyOptional(Object value) {
        return value instanceof Optional<?> optional && optional.isEmpty();
    }

    private static boolean isQuoted(byte[] bytes) {
        return bytes.length >= 2 && bytes[0] == '"' && bytes[bytes.length - 1] == '"';
    }
}
