package io.seawall.cli.console;

import io.seawall.internal.report.Json;
import java.util.Map;

/** What a request is answered with. */
record Response(int status, String type, String body) {

    static Response json(Object value) {
        return new Response(200, "application/json", Json.write(value));
    }

    static Response error(int status, String message) {
        return new Response(status, "application/json", Json.write(Map.of("error", message)));
    }
}
