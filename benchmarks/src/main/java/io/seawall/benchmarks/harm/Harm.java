package io.seawall.benchmarks.harm;

import io.seawall.benchmarks.report.Table;
import io.seawall.testing.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Looks for a load under which an application is worse off with Seawall than with Spring's Redis cache. */
public final class Harm {
    private static final double LEAST_THROUGHPUT = 0.95;
    private static final Duration WARM_UP = Duration.ofSeconds(2);
    private static final int WARM_UP_ROUNDS = 2;

    private final Shop spring;
    private final Shop seawall;
    private final AtomicLong ids = new AtomicLong(Workload.HOT_ID);
    private final Table table = new Table(
            "One Spring Boot application under two caches; each pair is Spring / Seawall",
            "Workload",
            "Errors",
            "Answers a second",
            "Ratio",
            "p99 ms",
            "Slowest ms",
            "Queries",
            "For 1,000 requests",
            "Seawall loses on");

    private Harm(Shop spring, Shop seawall) {
        this.spring = spring;
        this.seawall = seawall;
    }

    public static Table run() throws IOException, InterruptedException {
        // The JDK's HTTP client keeps only five idle connections by default.
        System.setProperty("http.maxConnections", Integer.toString(Workload.OVERLOAD.clients));
        try (Postgres database = Postgres.start();
                RedisServer springsRedis = RedisServer.start();
                RedisServer seawallsRedis = RedisServer.start();
                Shop spring = Shop.onSpringCache(database, springsRedis.port());
                Shop seawall = Shop.onSeawall(database, seawallsRedis.port())) {
            spring.createTable();
            Harm harm = new Harm(spring, seawall);
            harm.warmUp();
            for (Workload workload : Workload.values()) {
                harm.compare(workload);
            }
            return harm.table;
        }
    }

    private void warmUp() throws InterruptedException {
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            for (Workload workload : EnumSet.range(Workload.HOT_KEY, Workload.THROWING)) {
                new Clients(spring, workload, ids::incrementAndGet).run(WARM_UP);
                new Clients(seawall, workload, ids::incrementAndGet).run(WARM_UP);
            }
        }
    }

    private void compare(Workload workload) throws InterruptedException {
        Clients theirs = new Clients(spring, workload, ids::incrementAndGet);
        Clients ours = new Clients(seawall, workload, ids::incrementAndGet);
        for (int run = 0; run < workload.runs; run++) {
            // They take turns to go first, so that neither gains from a JVM that is still getting faster.
            for (Clients clients : run % 2 == 0 ? List.of(ours, theirs) : List.of(theirs, ours)) {
                clients.run(workload.length);
            }
        }
        table.add(
                workload.label,
                Table.pair(theirs.errors(), ours.errors()),
                Table.pair(theirs.answersPerSecond(), ours.answersPerSecond()),
                ours.answersPerSecond() / theirs.answersPerSecond(),
                Table.pair(theirs.p99(), ours.p99()),
                Table.pair(theirs.slowest(), ours.slowest()),
                Table.pair(theirs.queries(), ours.queries()),
                Table.pair(theirs.queriesPerThousandRequests(), ours.queriesPerThousandRequests()),
                losses(theirs, ours));
    }

    private static String losses(Clients theirs, Clients ours) {
        List<String> lost = new ArrayList<>();
        if (ours.errors() > theirs.errors()) {
            lost.add("errors");
        }
        if (ours.answersPerSecond() < LEAST_THROUGHPUT * theirs.answersPerSecond()) {
            lost.add("throughput");
        }
        if (ours.queriesPerThousandRequests() > theirs.queriesPerThousandRequests()) {
            lost.add("queries");
        }
        return lost.isEmpty() ? "nothing" : String.join(", ", lost);
    }
}
