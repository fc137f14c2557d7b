package io.seawall.benchmarks.harm;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/** The rows of the table. */
enum Workload {
    HOT_KEY("A hot key that is evicted"),
    DISTINCT_KEYS("Distinct keys"),
    HOT_KEY_IN_TRANSACTIONS("Mixed transactions, hot key"),
    DISTINCT_KEYS_IN_TRANSACTIONS("Mixed transactions, distinct keys"),
    THROWING("A method that throws"),
    HUNG_QUERY("One query hangs for 5 s", 50, Duration.ofMillis(5), Duration.ofSeconds(10)),
    SLOW_DATABASE("1 s queries", 50, Duration.ofSeconds(1), Duration.ofSeconds(10)),
    OVERLOAD("1 s queries, overload", 220, Duration.ofSeconds(1), Duration.ofSeconds(6));

    static final long HOT_ID = 1;

    final String label;
    final int clients;
    final Duration queryTime;
    final Duration length;

    /** How often each contender runs it. */
    final int runs;

    Workload(String label) {
        this(label, 50, Duration.ofMillis(5), Duration.ofSeconds(3), 2);
    }

    Workload(String label, int clients, Duration queryTime, Duration length) {
        this(label, clients, queryTime, length, 1);
    }

    Workload(String label, int clients, Duration queryTime, Duration length, int runs) {
        this.label = label;
        this.clients = clients;
        this.queryTime = queryTime;
        this.length = length;
        this.runs = runs;
    }

    String nextPath(LongSupplier newIds) {
        return switch (this) {
            case HOT_KEY, HUNG_QUERY -> "/plain/" + HOT_ID;
            case DISTINCT_KEYS, SLOW_DATABASE -> "/plain/" + newIds.getAsLong();
            case HOT_KEY_IN_TRANSACTIONS -> anyTransaction() + HOT_ID;
            case DISTINCT_KEYS_IN_TRANSACTIONS -> anyTransaction() + newIds.getAsLong();
            case THROWING -> "/withdrawn/" + HOT_ID;
            case OVERLOAD -> "/plain/" + (ThreadLocalRandom.current().nextInt(10) == 0 ? newIds.getAsLong() : HOT_ID);
        };
    }

    int expectedStatus() {
        return this == THROWING ? 410 : 200;
    }

    boolean evictsHotKey() {
        return this == HOT_KEY || this == HOT_KEY_IN_TRANSACTIONS || this == HUNG_QUERY;
    }

    private static String anyTransaction() {
        return switch (ThreadLocalRandom.current().nextInt(3)) {
            case 0 -> "/plain/";
            case 1 -> "/read/";
            default -> "/write/";
        };
    }
}
