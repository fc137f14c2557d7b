package io.seawall.testing.chaos;

import io.seawall.testing.history.Report;
import io.seawall.testing.history.Tolerance;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Plays rounds on standalone, Sentinel and Cluster side by side. The arguments are the first seed and how many. */
public final class LongRun {
    private static final int FAULTS_PER_ROUND = 12;
    private static final Round.Pace DEFAULT_TIMEOUT = new Round.Pace(
            Duration.ofMillis(500),
            new Tolerance(Duration.ofSeconds(5), Duration.ofMillis(500)),
            Duration.ofSeconds(8));

    private LongRun() {}

    public static void main(String[] args) {
        Logger.getLogger("").setLevel(Level.SEVERE);
        long first = Long.parseLong(args[0]);
        int rounds = Integer.parseInt(args[1]);
        Report total = onEverySetup(setup -> {
            Report ofSetup = new Report();
            for (long seed = first; seed < first + rounds; seed++) {
                Report report = new Round(setup, seed, FAULTS_PER_ROUND, DEFAULT_TIMEOUT).play();
                System.out.printf("%s, seed %d: %s%n%n", setup, seed, report);
                ofSetup.add(report);
            }
            return ofSetup;
        });
        System.out.printf(
                "Real Redis, with %d planned faults: %s%n", Setup.values().length * rounds * FAULTS_PER_ROUND, total);
        System.exit(total.broken().isEmpty() ? 0 : 1);
    }

    static Report onEverySetup(Function<Setup, Report> run) {
        List<CompletableFuture<Report>> runs = Arrays.stream(Setup.values())
                .map(setup -> CompletableFuture.supplyAsync(() -> run.apply(setup), task -> new Thread(task).start()))
                .toList();
        CompletableFuture.allOf(runs.toArray(CompletableFuture[]::new)).join();
        Report total = new Report();
        runs.forEach(ended -> total.add(ended.join()));
        return total;
    }
}
