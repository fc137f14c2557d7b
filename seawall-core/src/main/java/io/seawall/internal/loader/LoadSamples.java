package io.seawall.internal.loader;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Hands out load times in the order in which the loads began. In the order in which they end, the quick ones of each
 * round would come first, and the slow ones would then look like a queue in the database. Not thread-safe.
 */
final class LoadSamples {
    // It holds the loads of a bounded time; see next.
    private final Queue<Sample> begun = new ArrayDeque<>();

    /** One load. */
    static final class Sample {
        final long startedAt;

        /** The loads that were running when it began, itself included. */
        final int running;

        long took;
        private boolean ended;
        private boolean ignored;

        private Sample(long startedAt, int running) {
            this.startedAt = startedAt;
            this.running = running;
        }

        void end(long now, boolean counts) {
            took = now - startedAt;
            ended = true;
            ignored = !counts;
        }
    }

    Sample begin(long now, int running) {
        Sample sample = new Sample(now, running);
        begun.add(sample);
        return sample;
    }

    /** Returns the oldest load if it has ended, or has run for {@code patience}, so that a hung one holds up no others. */
    @Nullable
    Sample next(long now, long patience) {
        for (Sample oldest = begun.peek(); oldest != null; oldest = begun.peek()) {
            if (!oldest.ended) {
                oldest.took = now - oldest.startedAt;
                if (oldest.took < patience) {
                    return null;
                }
            }
            begun.remove();
            if (!oldest.ignored) {
                return oldest;
            }
        }
        return null;
    }
}
