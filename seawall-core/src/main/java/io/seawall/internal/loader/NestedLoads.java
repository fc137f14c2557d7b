package io.seawall.internal.loader;

import io.seawall.admin.SafeText;
import io.seawall.spi.EntryKey;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows which keys the current thread is loading, for loaders that read a cache themselves. */
public final class NestedLoads {
    @SuppressWarnings("ThreadLocalUsage") // One for each node: nodes share no static state.
    private final ThreadLocal<@Nullable Frame> innermost = new ThreadLocal<>();

    Frame enter(Set<EntryKey> keys, Holdings holdings, LoadProgress progress) {
        Frame frame = new Frame(keys, holdings, progress, innermost.get());
        innermost.set(frame);
        return frame;
    }

    /** Returns the load that this thread is running, if any. */
    @Nullable
    Frame current() {
        return innermost.get();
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
    public final class Frame implements AutoCloseable {
        private final Set<EntryKey> keys;
        private final Holdings holdings;
        private final LoadProgress progress;
        private final @Nullable Frame outer;

        private Frame(Set<EntryKey> keys, Holdings holdings, LoadProgress progress, @Nullable Frame outer) {
            this.keys = keys;
            this.holdings = holdings;
            this.progress = progress;
            this.outer = outer;
        }

        /** Notes that the loader has begun a read of a cache. Until that ends, nested loads may use its permit. */
        public void pause() {
            progress.pause();
        }

        public void resume() {
            progress.resume();
        }

        /** Returns whether another loader waits for this load, or for one that it is nested in. */
        public boolean isAwaitedByLoad() {
            return progress.isAwaitedByLoad() || (outer != null && outer.isAwaitedByLoad());
        }

        Holdings holdings() {
            return holdings;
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
}
