package io.seawall.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.spi.Caller;
import io.seawall.testing.fixture.SteppedTestBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A TTL that one read or one put gives, and one that depends on the key. */
class TtlOfCallTest extends SteppedTestBase {
    private static final Duration THIRTY = Duration.ofSeconds(30);
    private static final ReadOptions<String> FOR_THIRTY =
            ReadOptions.<String>defaults().ttl(value -> THIRTY);

    private final List<Caller.UncommittedValue> kept = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"get", "async", "null", "put", "putAsync", "putNull", "reload", "hot"})
    void itWinsOverTheCachesTtlAndGetsNoJitter(String path) {
        SeawallCache<String, String> cache = node("jitter=50%", "null-ttl=1s", "reload=background")
                .cache("items", String.class, String.class)
                .ttl(value -> Duration.ofSeconds(7))
                .build();
        switch (path) {
            case "get" ->
                cache.get(KEY, this::load, FOR_THIRTY.storeIf(value -> true).holdingConnection());
            case "async" -> cache.getAsync(KEY, CompletableFuture::completedFuture, FOR_THIRTY);
            case "null" -> cache.get(KEY, key -> null, FOR_THIRTY);
            case "put" -> cache.put(KEY, "put", THIRTY);
            case "putAsync" -> cache.putAsync(KEY, "put", THIRTY).join();
            case "putNull" -> cache.put(KEY, null, THIRTY);
            default -> {
                cache.markHot(KEY, Duration.ofHours(1));
                cache.get(KEY, this::load, FOR_THIRTY);
                if (path.equals("reload")) {
                    pass(25);
                    assertThat(cache.get(KEY, this::load, FOR_THIRTY)).isEqualTo("v1");
                    assertThat(background).hasSize(1);
                }
            }
        }
        runBackground();

        assertLivesFor(cache, 30);
    }

    @Test
    void nullLeavesItToTheCache() {
        SeawallCache<String, String> cache = cache();

        cache.get(KEY, this::load, ReadOptions.<String>defaults().ttl(value -> null));
        assertLivesFor(cache, 100);
        cache.put(KEY, null, null);
        assertLivesFor(cache, 30);
    }

    @Test
    void zeroStoresNothingAndEndsTheOldValue() {
        SeawallCache<String, String> cache = cache();
        cache.put(KEY, "old");
        cache.put(KEY, "new", Duration.ZERO);

        assertThat(cache.get(KEY, this::load, FOR_THIRTY.ttl(value -> Duration.ZERO)))
                .isEqualTo("v1");
        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void theTtlOfAValueKeptUntilACommitRunsFromItsLoad() {
        SeawallCache<String, String> cache = cache();
        cache.get(KEY, this::load, inWritingTransaction());
        pass(10);
        kept.get(0).store().join();
        assertLivesFor(cache, 20);

        cache.get(KEY, this::load, inWritingTransaction());
        pass(30);
        kept.get(1).store().join();
        assertThat(cache.getIfPresent(KEY)).isNull();
    }

    @Test
    void aTtlFromTheKeyAppliesToPreheatingAndToNulls() {
        SeawallCache<String, String> cache = node().cache("items", String.class, String.class)
                .ttlOfEntry((key, value) -> Duration.ofSeconds(key.length() + (value == null ? 50 : 0)))
                .build(this::load);

        cache.preheat(List.of(KEY));
        assertLivesFor(cache, 3);
        cache.put(KEY, null);
        assertLivesFor(cache, 53);
    }

    private ReadOptions<String> inWritingTransaction() {
        return FOR_THIRTY.since(clock.nanoTime()).by(new Caller() {
            @Override
            public boolean hasWritten() {
                return true;
            }

            @Override
            public void keepUntilCommit(UncommittedValue value) {
                kept.add(value);
            }
        });
    }

    private void assertLivesFor(SeawallCache<String, String> cache, long seconds) {
        passMillis(seconds * 1_000 - 1);
        assertThat(cache.getOrDefault(KEY, "absent")).isNotEqualTo("absent");
        passMillis(1);
        assertThat(cache.getOrDefault(KEY, "absent")).isEqualTo("absent");
    }
}
