package io.seawall.benchmarks.changes;

import io.seawall.benchmarks.peers.SeawallNode;
import io.seawall.benchmarks.peers.Setup;
import io.seawall.testing.RedisServer;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;

/** A database that answers at once, and counts its queries. */
final class Rows {
    private static final String VALUE = "x".repeat(100);

    private final AtomicLong loads = new AtomicLong();

    String load(long key) {
        loads.incrementAndGet();
        return VALUE;
    }

    /** Returns a set-up in which every hit goes to Redis. */
    Setup<String> on(RedisServer redis) {
        return Setup.of(redis.port(), String.class, this::load).with(Setup.Copies.NONE);
    }

    /** Reads each key below a bound once, and returns how many were loaded. */
    long loadsToRead(int keys, LongConsumer read) {
        long before = loads.get();
        Calls.readEach(keys, read);
        return loads.get() - before;
    }

    static SeawallNode<String> node(Setup<String> setup) {
        return new SeawallNode<>(setup, Map.of());
    }

    static double usedMegabytes(RedisServer redis) {
        return Long.parseLong(Pattern.compile("used_memory:(\\d+)")
                        .matcher(redis.commands().info("memory"))
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1))
                / (double) (1 << 20);
    }
}
