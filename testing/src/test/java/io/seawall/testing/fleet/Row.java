package io.seawall.testing.fleet;

import io.seawall.Loader;
import io.seawall.testing.fixture.Gate;
import java.util.concurrent.atomic.AtomicInteger;

/** An origin whose every key has the value {@code v1}, then {@code v2} after a commit, and so on. */
final class Row implements Loader<String, String> {
    private final AtomicInteger version = new AtomicInteger(1);
    private final AtomicInteger loads = new AtomicInteger();

    @Override
    public String load(String key) {
        loads.incrementAndGet();
        return value();
    }

    /** Returns a loader that reads the row, and then stops at the gate. */
    Loader<String, String> behind(Gate gate) {
        return key -> gate.pass(load(key));
    }

    String commit() {
        return "v" + version.incrementAndGet();
    }

    String value() {
        return "v" + version.get();
    }

    int loads() {
        return loads.get();
    }

    static int versionOf(String value) {
        return Integer.parseInt(value.substring(1));
    }
}
