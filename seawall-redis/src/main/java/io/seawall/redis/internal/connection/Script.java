package io.seawall.redis.internal.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.lettuce.core.codec.Base16;
import io.seawall.CacheSettings;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Lease;
import io.seawall.spi.StoreClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The Lua scripts. Each is the file of its name, after a prelude for the kind of key that it touches. All but
 * {@code COUNT_READS} reply with a list that starts with the server's time.
 */
public enum Script {
    ACQUIRE("entry"),
    RENEW("entry"),
    FILL("entry"),
    RELEASE("entry"),
    INVALIDATE("entry"),
    PUT("entry"),
    BEGIN_PUT("entry"),
    UPLOAD("entry"),
    SWEEP("entry"),
    RECORD_CHANGE("partition"),
    MOVE_MARKER("partition"),
    KEEP_MARKERS("partition"),
    BEGIN_FILTER("partition"),
    FINISH_FILTER("partition"),
    CHECK_FILTER("partition"),
    UPDATE_REGISTRY("hash"),
    COUNT_READS("hash"),
    TRY_TRACKING("");

    /** The most bytes of an entry that a script takes or gives. A longer entry is moved in parts of this size. */
    public static final int PART_SIZE = 256 << 10;

    private final String source;
    private final String digest;

    Script(String prelude) {
        source = define("TERM", Lease.TERM)
                + define("FIRST_BACKOFF", Lease.FIRST_BACKOFF)
                + define("LONGEST_PAUSE", Lease.LONGEST_PAUSE)
                + define("CHANGE_MEMORY", StoreClient.CHANGE_MEMORY)
                + define("FOREVER", CacheSettings.FOREVER)
                + ("local PART_SIZE = " + PART_SIZE + "\n")
                + ("local MAX_ITEMS = " + FleetRegistry.MAX_ITEMS + "\n")
                + withoutUnusedFunctions((prelude.isEmpty() ? "" : read(prelude + "-prelude.lua"))
                        + read(name().toLowerCase(Locale.ROOT).replace('_', '-') + ".lua"));
        digest = Base16.digest(source.getBytes(UTF_8));
    }

    String source() {
        return source;
    }

    String digest() {
        return digest;
    }

    /** Redis makes each of a script's functions anew on every call, which costs more than running most of them. */
    private static String withoutUnusedFunctions(String lua) {
        List<MatchResult> functions = Pattern.compile("(?ms)^local function (\\w+)\\(.*?^end$")
                .matcher(lua)
                .results()
                .toList();
        StringBuilder kept = new StringBuilder(lua);
        // Only what follows a local function can call it.
        for (int i = functions.size() - 1; i >= 0; i--) {
            MatchResult function = functions.get(i);
            if (!Pattern.compile("\\b" + function.group(1) + "\\b")
                    .matcher(kept)
                    .find(function.end())) {
                kept.delete(function.start(), function.end());
            }
        }
        return kept.toString();
    }

    private static String define(String name, Duration span) {
        return "local " + name + " = " + MICROSECONDS.convert(span) + "\n";
    }

    private static String read(String file) {
        try (InputStream in = Objects.requireNonNull(Script.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
