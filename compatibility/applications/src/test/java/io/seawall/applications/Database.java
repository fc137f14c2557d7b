package io.seawall.applications;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Rows that all nodes of a deployment share, and the count of the reads that reached them. */
public final class Database {
    private final Map<String, String> rows = new ConcurrentHashMap<>();
    private final AtomicInteger reads = new AtomicInteger();

    public String read(String key) {
        return counted(rows.get(key));
    }

    public void write(String key, String value) {
        rows.put(key, value);
    }

    /** Counts a read of another database. */
    public <T> T counted(T result) {
        reads.incrementAndGet();
        return result;
    }

    int reads() {
        return reads.get();
    }
}
