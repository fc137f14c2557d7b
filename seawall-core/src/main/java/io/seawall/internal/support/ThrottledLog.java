package io.seawall.internal.support;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Logs one kind of warning at most once in ten seconds, and says how many it left out. */
public final class ThrottledLog {
    private static final System.Logger LOG = System.getLogger("io.seawall");
    private static final long INTERVAL = Duration.ofSeconds(10).toNanos();

    private final LongSupplier clock;
    private final AtomicLong mutedUntil = new AtomicLong(Long.MIN_VALUE);
    private final AtomicLong leftOut = new AtomicLong();

    public ThrottledLog(LongSupplier clock) {
        this.clock = clock;
    }

    public void warn(Supplier<String> message, @Nullable Throwable cause) {
        long now = clock.getAsLong();
        long until = mutedUntil.get();
        if (now < until || !mutedUntil.compareAndSet(until, now + INTERVAL)) {
            leftOut.incrementAndGet();
            return;
        }
        long others = leftOut.getAndSet(0);
        LOG.log(Level.WARNING, message.get() + (others == 0 ? "" : " (and " + others + " more like it)"), cause);
    }
}
