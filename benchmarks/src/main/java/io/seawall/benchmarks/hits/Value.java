package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Setup;

/** The two kinds of value that hits are measured on. */
public enum Value {
    /** 100 bytes, immutable. */
    STRING,
    /** A {@link Product}. */
    OBJECT;

    Setup<?> setup(int port) {
        return this == STRING ? Setup.of(port, String.class, Value::text) : Setup.of(port, Product.class, Product::of);
    }

    static String text(long key) {
        return "%0100d".formatted(key);
    }
}
