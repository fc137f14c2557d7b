package io.seawall.benchmarks.changes;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Makes calls, and times them. */
final class Calls {
    private static final int THREADS = 16;

    private Calls() {}

    /** What a closed loop of reads achieved. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Reads(long[] nanos, Duration length) {
        static final Reads NONE = new Reads(new long[0], Duration.ZERO);

        Reads plus(Reads more) {
            return new Reads(
                    LongStream.concat(Arrays.stream(nanos), Arrays.stream(more.nanos))
                            .toArray(),
                    length.plus(more.length));
        }

        double perSecond() {
            return nanos.length * 1e9 / length.toNanos();
        }

        Duration p99() {
            return percentile(nanos, 99);
        }
    }

    /** Reads random keys below a bound on all threads, without a pause. */
    static Reads readFor(Duration length, int keys, LongConsumer read) {
        long end = System.nanoTime() + length.toNanos();
        long[] times = onAllThreads(thread -> {
                    LongStream.Builder own = LongStream.builder();
                    while (System.nanoTime() < end) {
                        own.add(nanosOf(
                                () -> read.accept(ThreadLocalRandom.current().nextInt(keys))));
                    }
                    return own.build();
                })
                .stream()
                .flatMapToLong(own -> own)
                .toArray();
        return new Reads(times, length);
    }

    /** Reads each key below a bound once, on all threads. */
    static void readEach(int keys, LongConsumer read) {
        onAllThreads(thread -> {
            LongStream.iterate(thread, key -> key < keys, key -> key + THREADS).forEach(read);
            return true;
        });
    }

    /** Makes calls on schedule on this thread, and returns how many fitted into the time. */
    static int paced(int perSecond, Duration length, IntConsumer call) {
        long start = System.nanoTime();
        int made = 0;
        for (; made < perSecond * length.toSeconds() && System.nanoTime() - start < length.toNanos(); made++) {
            LockSupport.parkNanos(start + made * 1_000_000_000L / perSecond - System.nanoTime());
            call.accept(made);
        }
        return made;
    }

    static long nanosOf(Runnable call) {
        long start = System.nanoTime();
        call.run();
        return System.nanoTime() - start;
    }

    /** Makes two calls in turn, and returns the median time of each. An equal number of turns before that warms up. */
    static List<Duration> medians(int turns, Runnable first, Runnable second) {
        long[] ofFirst = new long[turns];
        long[] ofSecond = new long[turns];
        for (int turn = 0; turn < 2 * turns; turn++) {
            ofFirst[turn % turns] = nanosOf(first);
            ofSecond[turn % turns] = nanosOf(second);
        }
        return List.of(percentile(ofFirst, 50), percentile(ofSecond, 50));
    }

    static double ratio(Duration time, Duration base) {
        return (double) time.toNanos() / base.toNanos();
    }

    static void onNewThread(Runnable task) {
        new Thread(task).start();
    }

    private static Duration percentile(long[] nanos, int percent) {
        Arrays.sort(nanos);
        return Duration.ofNanos(nanos[(int) ((long) nanos.length * percent / 100)]);
    }

    private static <T> List<T> onAllThreads(IntFunction<T> work) {
        List<CompletableFuture<T>> running = IntStream.range(0, THREADS)
                .mapToObj(thread -> CompletableFuture.supplyAsync(() -> work.apply(thread), Calls::onNewThread))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }
}
