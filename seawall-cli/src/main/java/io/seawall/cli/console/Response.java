package io.seawall.cli.console;

import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** What a request is answered with. */
record Response(int status, String type, String body) {

    static Response json(Object value) {
        return new Response(200, "application/json", JsonMapper.shared().writeValueAsString(value));
    }

    static Response error(int status, String message) {
        return new Response(
                status, "application/json", JsonMapper.shared().writeValueAsString(Map.of("error", message)));
    }
}
