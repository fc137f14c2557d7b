package io.seawall.redis.internal.connection;

import java.util.function.LongSupplier;

/**
 * Relates one server's clock, in microseconds, to the node's monotonic one, in nanoseconds.
 *
 * <p>A server reads its clock after a command is sent and before the reply is in, so each reading puts the offset
 * between two bounds. The tightest bounds are kept, so that a slow reply does no harm, and are loosened as time passes,
 * since clocks drift. A reading outside them means that the server's clock was set, and replaces them.
 */
public final class ServerClock {
    /** Clocks are taken to drift apart by one part in this many, the fastest that NTP slews. */
    private static final long DRIFT = 2_000;

    private static final long NANOS_PER_MICRO = 1_000;

    private final LongSupplier nodeClock;
    private volatile Offset offset;

    /** Starts from a first reading, whose reply has just come. */
    public ServerClock(LongSupplier nodeClock, long sentAt, long serverTime) {
        this.nodeClock = nodeClock;
        this.offset = reading(sentAt, serverTime, nodeClock.getAsLong());
    }

    /** Takes in a reading whose reply has just come. */
    synchronized void learn(long sentAt, long serverTime) {
        Offset known = offset;
        Offset read = reading(sentAt, serverTime, nodeClock.getAsLong());
        long drift = (read.learntAt - known.learntAt) / DRIFT;
        long low = Math.max(known.low - drift, read.low);
        long high = Math.min(known.high + drift, read.high);
        offset = low <= high ? new Offset(low, high, read.learntAt) : read;
    }

    public Offset offset() {
        return offset;
    }

    public long nodeNow() {
        return nodeClock.getAsLong();
    }

    /** Returns the latest that the server's clock may show now. */
    public long serverNow() {
        return Math.floorDiv(nodeNow() - offset.low, NANOS_PER_MICRO) + 1;
    }

    /**
     * Returns a time of this server's on another server's clock. Clocks that cannot be told apart count as equal; if
     * they can, the result is the latest that it may be.
     */
    public long on(ServerClock other, long serverTime) {
        Offset from = offset;
        Offset to = other.offset;
        boolean agree = this.equals(other) || (from.low <= to.high && to.low <= from.high);
        return agree ? serverTime : serverTime + Math.floorDiv(from.high - to.low, NANOS_PER_MICRO) + 1;
    }

    private static Offset reading(long sentAt, long serverTime, long receivedAt) {
        long serverNanos = serverTime * NANOS_PER_MICRO;
        return new Offset(sentAt - serverNanos, receivedAt - serverNanos, receivedAt);
    }

    /** Bounds on the node's time minus the server's. */
    public record Offset(long low, long high, long learntAt) {

        /** Returns the earliest node time at which the server's clock may show a time. */
        public long earliest(long serverTime) {
            return serverTime * NANOS_PER_MICRO + low;
        }

        /** Returns the latest node time at which the server's clock may show a time. */
        public long latest(long serverTime) {
            return serverTime * NANOS_PER_MICRO + high;
        }

        /** Returns a time that the server's clock has surely reached by a node time. */
        public long reachedBy(long nodeTime) {
            return Math.floorDiv(nodeTime - high, NANOS_PER_MICRO);
        }
    }
}
