package io.seawall.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.SeawallCache;
import io.seawall.Settings;
import io.seawall.SettingsException;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One bound covers the copies of all of a node's caches. */
class LocalMemoryTest extends SteppedTestBase {
    private static final String PAGE = "x".repeat(10_000);

    /** The most pages that 1 MB can hold. */
    private static final long FITTING = 104;

    private final Fleet.Node node = node(builder -> builder.settings(Map.of("local-memory", "1MB")), "local=all");
    private final List<SeawallCache<Integer, String>> caches = IntStream.range(0, 4)
            .mapToObj(number -> node.seawall()
                    .cache("c" + number, Integer.class, String.class)
                    .build(key -> load(key) + PAGE))
            .toList();

    @Test
    void allCachesShareTheBound() {
        caches.forEach(cache -> read(cache, 0, 100));

        assertThat(copies()).isBetween(FITTING / 5, FITTING);
    }

    @Test
    void anOutageStaysWithinTheBound() {
        node.seawall().reconfigure(Map.of("defaults.local", "hot"));
        node.link().commands().fail();

        caches.forEach(cache -> read(cache, 0, 100));

        assertThat(copies()).isBetween(FITTING / 5, FITTING);
    }

    @Test
    void aBusyCacheLeavesAnothersHotKeysAlone() {
        SeawallCache<Integer, String> hot = caches.get(0);
        for (int round = 0; round < 5; round++) {
            readBesideAScan(hot, round);
        }
        long before = hot.stats().localHits();

        for (int round = 5; round < 15; round++) {
            readBesideAScan(hot, round);
        }

        // Caffeine lets a rare newcomer in at random.
        assertThat(hot.stats().localHits() - before).isGreaterThan(90);
    }

    @Test
    void aNewBoundHoldsAtOnceAndKeepsWhatFits() {
        caches.forEach(cache -> read(cache, 0, 5));

        node.seawall().reconfigure(Map.of("local-memory", "100MB"));
        assertThat(copies()).isEqualTo(20);
        caches.forEach(cache -> read(cache, 0, 100));
        assertThat(copies()).isEqualTo(400);

        node.seawall().reconfigure(Map.of());
        assertThat(copies()).isBetween(FITTING / 5, FITTING);
    }

    @Test
    void aTinyBoundKeepsNothingAndReadsStillWork() {
        node.seawall().reconfigure(Map.of("local-memory", "1B"));
        SeawallCache<Integer, String> cache = caches.get(0);

        assertThat(List.of(cache.get(1), cache.get(1))).containsOnly("v1" + PAGE);
        node.link().commands().fail();
        assertThat(List.of(cache.get(1), cache.get(1))).containsExactly("v2" + PAGE, "v3" + PAGE);
        assertThat(copies()).isZero();
    }

    @Test
    void localSizeStillCapsOneCache() {
        node.seawall().reconfigure(Map.of("caches.c0.local-size", "100KB"));

        read(caches.get(0), 0, 100);
        read(caches.get(1), 0, 15);

        assertThat(caches.get(0).stats().localCopies()).isBetween(1L, 10L);
        assertThat(caches.get(1).stats().localCopies()).isEqualTo(15);
    }

    @Test
    void aValueTooLargeForItsPartEvictsNothingElseAndEndsTheOldOne() {
        LocalMemory memory = new LocalMemory(100_000);
        LocalMemory.Part<byte[]> small = memory.new Part<>(2_000, value -> value.length);
        LocalMemory.Part<byte[]> other = memory.new Part<>(100_000, value -> value.length);
        IntStream.range(0, 9).forEach(key -> other.put(key, new byte[10_000]));
        small.put(KEY, new byte[1]);

        IntStream.range(0, 5).forEach(again -> small.put(KEY, new byte[90_000]));

        assertThat(small.size()).isZero();
        assertThat(other.size()).isEqualTo(9);
    }

    @Test
    void racingWritersLeaveNothingUncountedAndGiveEveryByteBack() {
        LocalMemory memory = new LocalMemory(205_000);
        List<LocalMemory.Part<byte[]>> parts = IntStream.of(50_000, 100_000, 1_000_000)
                .mapToObj(bytes -> memory.new Part<byte[]>(bytes, value -> 9_900))
                .toList();
        List<CompletableFuture<Void>> writers = IntStream.range(0, 4)
                .mapToObj(seed -> CompletableFuture.runAsync(
                        () -> churn(parts, new Random(seed)), task -> new Thread(task).start()))
                .toList();
        writers.forEach(CompletableFuture::join);

        assertThat(parts.stream().mapToLong(LocalMemory.Part::size).sum()).isBetween(1L, 20L);

        parts.forEach(part -> part.removeIf(value -> true));
        LocalMemory.Part<byte[]> fresh = memory.new Part<>(1_000_000, value -> 9_900);
        IntStream.range(0, 20).forEach(key -> fresh.put(key, new byte[0]));
        assertThat(fresh.size()).isEqualTo(20);
    }

    @Test
    void theDefaultIsATenthOfTheHeap() {
        long heap = Runtime.getRuntime().maxMemory();

        assertThat(LayeredSettings.of(Map.of()).localMemory()).isBetween(heap / 10 - 1, heap / 10 + 1);
        assertThat(LayeredSettings.of(Settings.builder().localMemoryShare(0.25).build())
                        .localMemory())
                .isEqualTo(heap / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "0%", "0MB", "1", "64", "100%", "-5%", "lots", ""})
    void aBadBoundIsRefused(String bound) {
        assertThatThrownBy(() -> node.seawall().reconfigure(Map.of("local-memory", bound)))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("local-memory", "write a");
    }

    private static void churn(List<LocalMemory.Part<byte[]>> parts, Random random) {
        for (int step = 0; step < 20_000; step++) {
            LocalMemory.Part<byte[]> part = parts.get(random.nextInt(parts.size()));
            int key = random.nextInt(30);
            byte[] held = part.use(key);
            if (held != null && random.nextInt(4) == 0) {
                part.remove(key, held);
            } else {
                part.put(key, new byte[0]);
            }
        }
    }

    private void readBesideAScan(SeawallCache<Integer, String> hot, int round) {
        read(hot, 0, 10);
        read(caches.get(1), 150 * round, 150 * (round + 1));
        passMillis(450);
    }

    private static void read(SeawallCache<Integer, String> cache, int from, int to) {
        IntStream.range(from, to).forEach(key -> assertThat(cache.get(key)).endsWith(PAGE));
    }

    private long copies() {
        return caches.stream().mapToLong(cache -> cache.stats().localCopies()).sum();
    }
}
