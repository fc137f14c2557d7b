package io.seawall.benchmarks.harm;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Runs one workload on one shop in a closed loop, and adds up the results of its runs. */
final class Clients {
    private static final long PAUSE_MILLIS = 5;
    private static final long EVICT_EVERY = Duration.ofMillis(500).toNanos();
    private static final Duration HANG = Duration.ofSeconds(5);
    private static final int EVICTION_THAT_HANGS = 2;

    private final Shop shop;
    private final Workload workload;
    private final LongSupplier newIds;
    private final Histogram latencies =
            new ConcurrentHistogram(Duration.ofHours(1).toNanos(), 3);
    private final LongAdder answeredInTime = new LongAdder();
    private final LongAdder errors = new LongAdder();
    private long queries;
    private Duration measured = Duration.ZERO;

    Clients(Shop shop, Workload workload, LongSupplier newIds) {
        this.shop = shop;
        this.workload = workload;
        this.newIds = newIds;
    }

    /** Sends requests for this long, and returns when all have ended. */
    void run(Duration length) throws InterruptedException {
        shop.queries().setTime(workload.queryTime);
        long queriesBefore = shop.queries().count();
        long start = System.nanoTime();
        long end = start + length.toNanos();
        List<Thread> clients = Stream.generate(() -> new Thread(() -> requestUntil(end), "client"))
                .limit(workload.clients)
                .toList();
        clients.forEach(Thread::start);
        for (int eviction = 1; workload.evictsHotKey() && eviction * EVICT_EVERY < length.toNanos(); eviction++) {
            TimeUnit.NANOSECONDS.sleep(start + eviction * EVICT_EVERY - System.nanoTime());
            if (workload == Workload.HUNG_QUERY && eviction == EVICTION_THAT_HANGS) {
                shop.queries().delayNext(HANG);
            }
            shop.evict(Workload.HOT_ID);
        }
        for (Thread client : clients) {
            client.join();
        }
        queries += shop.queries().count() - queriesBefore;
        measured = measured.plus(length);
    }

    long errors() {
        return errors.sum();
    }

    double answersPerSecond() {
        return answeredInTime.sum() * 1e9 / (double) measured.toNanos();
    }

    Duration p99() {
        return Duration.ofNanos(latencies.getValueAtPercentile(99));
    }

    Duration slowest() {
        return Duration.ofNanos(latencies.getMaxValue());
    }

    long queries() {
        return queries;
    }

    double queriesPerThousandRequests() {
        return 1000.0 * (double) queries / (double) latencies.getTotalCount();
    }

    private void requestUntil(long end) {
        try {
            for (long sent = System.nanoTime(); sent - end < 0; sent = System.nanoTime()) {
                boolean right = request();
                long answered = System.nanoTime();
                latencies.recordValue(answered - sent);
                if (!right) {
                    errors.increment();
                } else if (answered - end < 0) {
                    answeredInTime.increment();
                }
                Thread.sleep(PAUSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean request() {
        try {
            return shop.get(workload.nextPath(newIds)) == workload.expectedStatus();
        } catch (IOException noAnswer) {
            return false;
        }
    }
}
