package io.seawall.internal.loader;

import io.seawall.admin.SafeText;
import io.seawall.spi.EntryKey;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Knows which of a cache's keys the current thread is loading, for loaders that read the cache themselves. */
public final class NestedLoads {
    @SuppressWarnings("ThreadLocalUsage") // One for each cache: nodes share no static state.
    private final ThreadLocal<@Nullable Frame> innermost = new ThreadLocal<>();

    private final Executor callbacks;

    public NestedLoads(Executor callbacks) {
        this.callbacks = callbacks;
    }

    Frame enter(Set<EntryKey> keys) {
        Frame frame = new Frame(keys, innermost.get());
        innermost.set(frame);
        return frame;
    }

    /**
     * Returns the permit of the load that this thread is running, if any. Waiting for a second permit could deadlock.
     * It is lent to one nested load at a time.
     */
    @Nullable
    Permits lentPermit() {
        Frame frame = innermost.get();
        return frame == null ? null : frame.lend();
    }

    /** Throws if this thread is loading the key, since it would wait for itself. */
    void refuseRecursion(EntryKey key) {
        for (Frame frame = innermost.get(); frame != null; frame = frame.outer) {
            if (frame.keys.contains(key)) {
                throw new IllegalStateException("The loader of " + SafeText.describe(key)
                        + " reads that same key from the cache; have it read the database instead");
            }
        }
    }

    /** One call of a loader. */
    final class Frame implements AutoCloseable {
        private final Set<EntryKey> keys;
        private final @Nullable Frame outer;
        private @Nullable Permits loan;

        private Frame(Set<EntryKey> keys, @Nullable Frame outer) {
            this.keys = keys;
            this.outer = outer;
        }

        private Permits lend() {
            if (loan == null) {
                loan = new Loan(new PermitPool(callbacks, 1));
            }
            return loan;
        }

        @Override
        public void close() {
            if (outer == null) {
                innermost.remove();
            } else {
                innermost.set(outer);
            }
        }
    }

    private record Loan(Permits one) implements Permits {
        @Override
        public boolean areLent() {
            return true;
        }

        @Override
        public Permit request(Runnable onGranted) {
            return one.request(onGranted);
        }
    }
}
