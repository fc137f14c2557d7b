package io.seawall.spi;

import io.seawall.spi.FleetRegistry.Update;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** The registry updates that a Pub/Sub message carries, so that nodes need not read a large section to learn of them. */
public final class Previews {
    /** A preview of this many updates may lack some. */
    public static final int MOST = 16;

    private Previews() {}

    /** Returns those of the updates that fit in a message. */
    public static List<Update> of(List<Update> updates) {
        return updates.stream()
                .filter(update -> update.name().length() + update.body().length() <= 1_000)
                .limit(MOST)
                .toList();
    }

    public static byte[] encode(List<Update> preview) {
        return JsonMapper.shared().writeValueAsBytes(preview);
    }

    /** Returns no updates for damaged bytes; the node still reads the registry itself. */
    public static List<Update> decode(byte[] bytes) {
        try {
            return of(List.of(JsonMapper.shared().readValue(bytes, Update[].class)));
        } catch (RuntimeException damaged) {
            return List.of();
        }
    }
}
