package io.seawall.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.cli.fleet.OperatorError;
import io.seawall.internal.report.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;

/** The fields of a request, which are a JSON object of strings. */
record Form(Map<?, ?> fields) {

    static Form read(InputStream body, int limit) throws IOException {
        return new Form(Json.read(new String(body.readNBytes(limit), UTF_8), Map.class)
                .orElseThrow(() -> new OperatorError(
                        OperatorError.Kind.BAD_INPUT,
                        "The request must be a JSON object of " + limit + " bytes at most")));
    }

    boolean has(String name) {
        return !Objects.toString(fields.get(name), "").isEmpty();
    }

    String get(String name) {
        if (!has(name)) {
            throw new OperatorError(OperatorError.Kind.BAD_INPUT, "Fill in the field '" + name + "'");
        }
        return String.valueOf(fields.get(name));
    }
}
