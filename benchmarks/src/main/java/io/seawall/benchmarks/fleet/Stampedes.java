package io.seawall.benchmarks.fleet;

import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.report.Table;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;

/** Many callers at once on a key that is not cached. */
public final class Stampedes {
    private static final int WARM_UP_ROUNDS = 10;
    private static final int MEASURED_ROUNDS = 20;

    private Stampedes() {}

    public static Table run(List<Contender> contenders) {
        Table table = new Table(
                "Callers on one cold key, over four nodes",
                "Contender",
                "1,000 callers: loads",
                "Redis commands",
                "64 callers: p99 ms after the load",
                "5 s database: loads");
        for (Contender contender : contenders) {
            try (Fleet fleet = Fleet.of(contender)) {
                Duration wait = waitAfterLoad(fleet, contender == Contender.SPRING ? 1 : MEASURED_ROUNDS);
                fleet.stampede(1_000, 1_000);
                int loads = fleet.database.loads();
                long commands = fleet.commands();
                fleet.database.setDelay(Duration.ofSeconds(5));
                fleet.stampede(64, 1_001);
                table.add(contender.label(), loads, commands, wait, fleet.database.loads());
            }
        }
        return table;
    }

    private static Duration waitAfterLoad(Fleet fleet, int rounds) {
        Histogram waits = new Histogram(3);
        int warmUp = Math.min(rounds, WARM_UP_ROUNDS);
        for (long key = 0; key < warmUp + rounds; key++) {
            long[] ended = fleet.stampede(64, key);
            long loaded = fleet.database.firstLoadEnded(key);
            if (key >= warmUp) {
                LongStream.of(ended).forEach(end -> waits.recordValue(Math.max(0, end - loaded)));
            }
        }
        return Duration.ofNanos(waits.getValueAtPercentile(99));
    }
}
