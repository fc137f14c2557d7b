package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.Health;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Warnings;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Values that cannot be stored: their callers are served under the load limit, and the operator is told. */
class UncachedValuesTest extends WaitingTestBase {
    private static final String ADVICE = "Make the field transient.";

    private final AtomicInteger encodes = new AtomicInteger();
    private final AtomicInteger decodes = new AtomicInteger();

    @Test
    void independentCallersEachGetTheirOwnValueUnderTheLimit() {
        Seawall node = node("max-loads=4");
        SeawallCache<String, String> cache = picky(node, "items");

        try (Warnings warnings = new Warnings()) {
            List<SlowRead> reads = reads(200, cache, INDEPENDENT);
            int most = 0;
            for (int i = 0; i < reads.size(); i++) {
                List<SlowRead> running = loading(reads).stream()
                        .filter(read -> !read.load.isDone())
                        .toList();
                most = Math.max(most, running.size());
                running.get(0).load.complete("bad " + i);
                assertThat(running.get(0).result).isCompletedWithValue("bad " + i);
            }

            assertThat(most).isEqualTo(4);
            assertThat(warnings.containing(ADVICE)).hasSize(1);
        }
        assertThat(cache.stats().unencodableValues()).isEqualTo(200);
        assertThat(cache.stats().loadFailures()).isZero();
        assertThat(node.health().problems())
                .containsExactly(new Health.Problem(
                        Health.Kind.VALUES_NOT_CACHED, "A value is not cached in 'items'. " + ADVICE));
    }

    @Test
    void theProblemEndsFiveMinutesAfterTheLastSuchValueAndTheKeyIsCachedAgain() {
        Seawall node = node();
        SeawallCache<String, String> cache = picky(node, "items");
        cache.get(KEY, key -> "bad", INDEPENDENT);
        pass(200);
        cache.get(KEY, key -> "bad", INDEPENDENT);

        pass(299);
        assertThat(node.health().isDegraded()).isTrue();
        pass(1);
        assertThat(node.health().isDegraded()).isFalse();
        assertThat(cache.get(KEY, this::load, INDEPENDENT)).isEqualTo("v1");
        assertThat(cache.get(KEY, this::load, INDEPENDENT)).isEqualTo("v1");
    }

    @Test
    void aPlainCallerStillGetsTheException() {
        Seawall node = node();
        SeawallCache<String, String> cache = picky(node, "items");

        assertThatThrownBy(() -> cache.get(KEY, key -> "bad")).isInstanceOf(CodecException.class);
        assertThatThrownBy(() -> cache.put(KEY, "bad")).isInstanceOf(CodecException.class);
        assertThatThrownBy(() -> cache.put(KEY, "deep")).hasCauseInstanceOf(StackOverflowError.class);

        assertThat(cache.stats().unencodableValues()).isEqualTo(3);
        assertThat(node.health().isDegraded()).isTrue();
    }

    @Test
    void aValueThatIsTooLargeIsTheSameProblem() {
        Seawall node = node("max-value-size=1KB");

        cacheOn(node).get(KEY, key -> "x".repeat(2_000));

        assertThat(node.health().problems()).singleElement().satisfies(problem -> {
            assertThat(problem.kind()).isEqualTo(Health.Kind.VALUES_NOT_CACHED);
            assertThat(problem.detail()).contains("'items'", "max-value-size is 1024 bytes", "Raise");
        });
    }

    @Test
    void healthNamesTenCachesAtMostAndKeepsALongReasonShortAndOnOneLine() {
        Seawall node = node();
        for (int tenant = 0; tenant < 30; tenant++) {
            picky(node, "items:" + tenant).get(KEY, key -> "bad" + "\nline".repeat(5_000), INDEPENDENT);
        }

        assertThat(node.health().problems())
                .hasSize(10)
                .allSatisfy(problem -> assertThat(problem.detail())
                        .contains("'items:2")
                        .endsWith(ADVICE)
                        .doesNotContain("\n")
                        .hasSizeLessThan(3_000));
    }

    @Test
    void aMissEncodesOnceAndOnlyOtherCallersDecode() {
        SeawallCache<String, String> cache = picky(node("share-values=never"), "items");

        cache.get(KEY, this::load, INDEPENDENT);
        assertThat(List.of(encodes.get(), decodes.get())).containsExactly(1, 0);
        cache.get(KEY, this::load, INDEPENDENT);
        assertThat(List.of(encodes.get(), decodes.get())).containsExactly(1, 1);
    }

    private SeawallCache<String, String> picky(Seawall node, String name) {
        Codec<String> codec = new Codec<>() {
            @Override
            public byte[] encode(String value) {
                encodes.incrementAndGet();
                if (value.equals("deep")) {
                    throw new StackOverflowError();
                }
                if (value.startsWith("bad")) {
                    throw new CodecException((value.contains("\n") ? value : "") + ADVICE);
                }
                return value.getBytes(StandardCharsets.UTF_8);
            }

            @Override
            public String decode(byte[] bytes) {
                decodes.incrementAndGet();
                return new String(bytes, StandardCharsets.UTF_8);
            }
        };
        return node.cache(name, String.class, String.class).codec(codec).build();
    }
}
