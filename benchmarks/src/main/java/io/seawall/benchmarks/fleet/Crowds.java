package io.seawall.benchmarks.fleet;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.report.Table;
import io.seawall.testing.load.LoadGenerator;
import io.seawall.testing.load.Request;
import io.seawall.testing.load.TraceReader;
import io.seawall.testing.load.Traffic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Open-loop traffic: requests go out on schedule, and latency counts from when each was due. */
public final class Crowds {
    private static final int RATE = 1_000;
    private static final int THREADS = 400;
    private static final long KEY = 1;
    private static final Duration TTL = Duration.ofSeconds(2);
    private static final Duration LENGTH = Duration.ofSeconds(10);
    private static final Duration LEAD_IN = Duration.ofSeconds(1);

    private Crowds() {}

    /** One key that keeps expiring. */
    public static Table steady(List<Contender> contenders, @Nullable Duration networkDelay)
            throws InterruptedException {
        Table table = new Table(
                "1,000 reads a second of one key for 10 s, TTL 2 s"
                        + (networkDelay == null
                                ? ""
                                : ", with " + networkDelay.toMillis() + " ms added to each round trip"),
                "Contender",
                "Loads",
                "Reads over 10 ms",
                "p50 ms",
                "p99 ms",
                "Redis commands",
                "Errors");
        for (Contender contender : contenders) {
            try (Fleet fleet = new Fleet(
                    contender, Fleet.USUAL_SIZE, SlowDatabase.usual(), networkDelay, setup -> setup.withTtl(TTL))) {
                fleet.next().get(KEY);
                fleet.resetCounts();
                Traffic reads = reads(fleet, Duration.ZERO, LENGTH);
                play(reads);
                table.add(
                        contender.label(),
                        fleet.database.loads(),
                        reads.slowerThan(Duration.ofMillis(10)),
                        reads.percentile(50),
                        reads.percentile(99),
                        fleet.commands(),
                        reads.failed());
            }
        }
        return table;
    }

    /** The same key while Redis is frozen for three seconds. */
    public static Table frozen(List<Contender> contenders) throws InterruptedException {
        Table table = new Table(
                "The same for 6 s, with Redis frozen for 3 s and timeouts of 250 ms",
                "Contender",
                "Errors",
                "Reads over 100 ms",
                "Loads");
        for (Contender contender : contenders) {
            try (Fleet fleet = Fleet.of(contender, setup -> setup.withTtl(TTL).withTimeout(Duration.ofMillis(250)))) {
                fleet.next().get(KEY);
                fleet.resetCounts();
                Traffic reads = reads(fleet, Duration.ZERO, Duration.ofSeconds(6));
                // On a thread of its own: a contender that stalls can take all of the generator's.
                Thread freezer = new Thread(() -> {
                    SlowDatabase.pause(LEAD_IN);
                    fleet.redis.freeze();
                    SlowDatabase.pause(Duration.ofSeconds(3));
                    fleet.redis.thaw();
                });
                freezer.start();
                play(reads);
                freezer.join();
                table.add(
                        contender.label(),
                        reads.failed(),
                        reads.slowerThan(Duration.ofMillis(100)),
                        fleet.database.loads());
            }
        }
        return table;
    }

    /** A key that changes faster than it loads, as a stock count does. */
    public static Table churn(List<Contender> contenders) throws InterruptedException {
        Table table = new Table(
                "1,000 reads and 200 changes a second of one key for 5 s",
                "Contender",
                "Loads",
                "Most at once",
                "Read p99 ms",
                "Change p99 ms",
                "Reads of an old value",
                "Errors");
        Duration length = Duration.ofSeconds(5);
        for (Contender contender : contenders) {
            try (Fleet fleet = Fleet.of(contender)) {
                AtomicInteger returned = new AtomicInteger();
                AtomicInteger old = new AtomicInteger();
                Traffic changes = new Traffic(Request.steady(200, Duration.ZERO, length, () -> 0), request -> {
                    int version = fleet.database.commit();
                    fleet.next().invalidate(KEY);
                    returned.accumulateAndGet(version, Math::max);
                });
                Traffic reads = new Traffic(Request.steady(RATE, Duration.ZERO, length, () -> 0), request -> {
                    int due = returned.get();
                    old.addAndGet(fleet.versionOn(fleet.next(), KEY) < due ? 1 : 0);
                });
                play(reads, changes);
                table.add(
                        contender.label(),
                        fleet.database.loads(),
                        fleet.database.peak(),
                        reads.percentile(99),
                        changes.percentile(99),
                        old.get(),
                        reads.failed() + changes.failed());
            }
        }
        return table;
    }

    /** Recorded traffic on a cold cache. */
    public static Table trace(List<Contender> contenders, Path file) throws InterruptedException {
        List<Request> requests = TraceReader.read(file, LENGTH);
        Table table = new Table(
                "The first 10 s of " + file.getFileName() + " on a cold cache, with a 2 ms database",
                "Contender",
                "Loads",
                "p50 ms",
                "p99 ms",
                "Redis commands",
                "Errors");
        for (Contender contender : contenders) {
            try (Fleet fleet = new Fleet(
                    contender, Fleet.USUAL_SIZE, new SlowDatabase(Duration.ofMillis(2), 100), null, setup -> setup)) {
                Traffic reads = new Traffic(requests, request -> fleet.next().get((long) request.key()));
                play(reads);
                table.add(
                        contender.label(),
                        fleet.database.loads(),
                        reads.percentile(50),
                        reads.percentile(99),
                        fleet.commands(),
                        reads.failed());
            }
        }
        return table;
    }

    static Traffic reads(Fleet fleet, Duration from, Duration until) {
        return new Traffic(
                Request.steady(RATE, from, until, () -> 0),
                request -> fleet.next().get(KEY));
    }

    static void play(Traffic... traffic) throws InterruptedException {
        try (LoadGenerator load = new LoadGenerator(THREADS, Duration.ofMinutes(2))) {
            load.play(List.of(traffic), () -> {});
        }
    }
}
