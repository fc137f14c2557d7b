package io.seawall.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.admin.AdminException;
import io.seawall.admin.AdminException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** The fields of a request, which are a JSON object of strings. */
record Form(Map<?, ?> fields) {

    static Form read(InputStream body, int limit) throws IOException {
        try {
            Map<?, ?> fields = JsonMapper.shared().readValue(new String(body.readNBytes(limit), UTF_8), Map.class);
            if (fields != null) {
                return new Form(fields);
            }
        } catch (JacksonException notAnObject) {
            // Refused below, as the JSON text "null" is.
        }
        throw new AdminException(Kind.BAD_INPUT, "The request must be a JSON object of " + limit + " bytes at most");
    }

    boolean has(String name) {
        return !Objects.toString(fields.get(name), "").isEmpty();
    }

    String get(String name) {
        if (!has(name)) {
            throw new AdminException(Kind.BAD_INPUT, "Fill in the field '" + name + "'");
        }
        return String.valueOf(fields.get(name));
    }
}
