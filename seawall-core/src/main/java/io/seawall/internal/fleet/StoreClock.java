package io.seawall.internal.fleet;

import io.seawall.CacheSettings;
import io.seawall.spi.FleetRegistry.Section;
import java.time.Duration;
import java.time.Instant;

/** Ties the store's wall clock to this node's monotonic one, as of one reply. */
public record StoreClock(Instant time, long nodeTime) {

    public static StoreClock of(Section section) {
        return new StoreClock(section.time(), section.nodeTime());
    }

    public Instant instantAt(long nodeNanos) {
        return time.plusNanos(nodeNanos - nodeTime);
    }

    /** Returns the node's time at an instant; one over a century away counts as a century. */
    public long nodeTimeAt(Instant instant) {
        Duration ahead = Duration.between(time, instant);
        boolean far = ahead.abs().compareTo(CacheSettings.FOREVER) > 0;
        Duration bounded = !far ? ahead : ahead.isNegative() ? CacheSettings.FOREVER.negated() : CacheSettings.FOREVER;
        return nodeTime + bounded.toNanos();
    }
}
