package io.seawall.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** JSON that says what type it is: {@code @}, the type's name, a line feed, and the text. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record NamedJson(String type, byte[] json) {
    private static final byte PREFIX = '@';
    private static final byte END_OF_NAME = '\n';

    static boolean isFormOf(byte[] bytes) {
        return bytes.length > 0 && bytes[0] == PREFIX;
    }

    static NamedJson parse(byte[] bytes) throws IOException {
        for (int end = 1; end < bytes.length; end++) {
            if (bytes[end] == END_OF_NAME) {
                return new NamedJson(
                        new String(bytes, 1, end - 1, UTF_8), Arrays.copyOfRange(bytes, end + 1, bytes.length));
            }
        }
        throw new IOException("The stored bytes end within the name of their type");
    }

    byte[] toBytes() {
        byte[] name = type.getBytes(UTF_8);
        return ByteBuffer.allocate(name.length + json.length + 2)
                .put(PREFIX)
                .put(name)
                .put(END_OF_NAME)
                .put(json)
                .array();
    }
}
