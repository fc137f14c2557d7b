package io.seawall.benchmarks.sizing;

import io.seawall.testing.fixture.DetectionSimulation;
import io.seawall.testing.fixture.StoreMeter;
import io.seawall.testing.load.Request;
import io.seawall.testing.load.TraceReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints the accuracy and the delay of hot-key detection, for {@code docs/sizing.md}. */
public final class DetectionQuality {
    private static final int[] FLEETS = {4, 32, 1_000};
    private static final int CROWDS = 100;
    private static final int CROWD_KEY = 10_000_000;

    private DetectionQuality() {}

    public static void accuracy(@Nullable Path trace) {
        if (trace != null) {
            List<Request> requests = new ArrayList<>(TraceReader.read(trace, Duration.ofMinutes(2)));
            for (int i = 0; i < 10; i++) {
                int key = CROWD_KEY + i;
                Duration from = Duration.ofSeconds(10L * i);
                requests.addAll(Request.steady(80 + 10 * i * i, from, from.plusSeconds(20), () -> key));
            }
            requests.sort(Comparator.comparingLong(Request::dueNanos));
            compare("trace with crowds", requests);
        }
        for (int rate : new int[] {5_000, 30_000}) {
            compare(
                    "Zipf at " + rate + "/s",
                    Request.steady(rate, Duration.ZERO, Duration.ofSeconds(30), DetectionCost.zipf()));
        }
    }

    private static void compare(String traffic, List<Request> requests) {
        for (int size : FLEETS) {
            AtomicLong scripts = new AtomicLong();
            AtomicLong counts = new AtomicLong();
            StoreMeter meter = new StoreMeter(exchange -> {
                if (exchange.name().equals("readCounts.add") && exchange.received() instanceof long[] sums) {
                    scripts.incrementAndGet();
                    counts.addAndGet(sums.length);
                }
            });
            try (DetectionSimulation fleet = new DetectionSimulation(size, meter)) {
                double seconds = requests.get(requests.size() - 1).dueNanos() / 1e9;
                System.out.printf(
                        "%s, %d nodes: %s; each second %.0f counts in %.0f scripts%n",
                        traffic, size, fleet.play(requests), counts.get() / seconds, scripts.get() / seconds);
            }
        }
    }

    public static void delay() {
        for (int rate : new int[] {20_000, 1_000, 300, 100}) {
            for (int size : FLEETS) {
                try (DetectionSimulation fleet = new DetectionSimulation(size)) {
                    IntSupplier others = DetectionCost.zipf();
                    List<Long> millis = IntStream.range(0, CROWDS)
                            .mapToObj(i -> fleet.delayOfCrowd(CROWD_KEY + i, rate, others, 5_000)
                                    .toMillis())
                            .sorted()
                            .toList();
                    System.out.printf(
                            "crowd of %d/s, %d nodes: p50 %d ms, p99 %d ms, longest %d ms%n",
                            rate,
                            size,
                            millis.get(CROWDS / 2),
                            millis.get(CROWDS * 99 / 100 - 1),
                            millis.get(CROWDS - 1));
                }
            }
        }
    }
}
