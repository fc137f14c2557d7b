package io.seawall.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.cli.fleet.OperatorError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads keys from a file: one to a line. */
public final class KeyList {
    private KeyList() {}

    public static List<String> read(InputStream in) throws IOException {
        List<String> keys = UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(in.readAllBytes()))
                .toString()
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .distinct()
                .toList();
        if (keys.isEmpty()) {
            throw new OperatorError(OperatorError.Kind.BAD_INPUT, "The list holds no key; give one to a line");
        }
        return keys;
    }
}
