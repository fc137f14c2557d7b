package io.seawall.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Codec;
import io.seawall.DefaultCodecs;
import io.seawall.SeawallCache;
import io.seawall.ValueType;
import io.seawall.internal.value.EncodedValue;
import io.seawall.spi.Payload;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Two hits that hold the very same string were copied from one template: each decode makes a new string. */
class CopiedValuesTest extends SteppedTestBase {
    private static final ValueType<List<String>> NAMES = new ValueType<>() {};
    private static final Codec<List<String>> DEFAULT =
            DefaultCodecs.trusting(List.of()).of(NAMES);
    private static final AtomicInteger FAILURES_LEFT = new AtomicInteger();

    record Moody(List<String> names) {
        Moody {
            if (FAILURES_LEFT.getAndDecrement() > 0) {
                throw new IllegalStateException();
            }
        }
    }

    @Test
    void hitsAreCopiesOfWhatWasStoredWhateverCallersDo() {
        SeawallCache<String, List<String>> cache =
                node("local=all").cache("names", String.class, NAMES).build(key -> names());

        List<String> seen = readAndChange(cache);

        assertThat(seen.get(5)).isSameAs(seen.get(4)).isNotSameAs(seen.get(0));
        cache.put("key", new ArrayList<>(List.of("bob")));
        assertThat(cache.get("key")).containsExactly("bob");
    }

    @Test
    void nothingIsSharedIfTheSettingSaysNever() {
        List<String> seen = readAndChange(node("local=all", "share-values=never")
                .cache("names", String.class, NAMES)
                .build(key -> names()));

        assertThat(seen.get(5)).isNotSameAs(seen.get(4));
    }

    @Test
    void aUsersCodecIsCalledForEachHit() {
        AtomicInteger decodes = new AtomicInteger();
        Codec<List<String>> own = new Codec<>() {
            @Override
            public byte[] encode(List<String> value) throws Exception {
                return DEFAULT.encode(value);
            }

            @Override
            public List<String> decode(byte[] bytes) throws Exception {
                decodes.incrementAndGet();
                return DEFAULT.decode(bytes);
            }
        };

        readAndChange(
                node("local=all").cache("names", String.class, NAMES).codec(own).build(key -> names()));

        assertThat(decodes).hasValue(5);
    }

    @Test
    void aCopyThatFailsIsDecoded() {
        SeawallCache<String, Moody> cache =
                node("local=all").cache("moody", String.class, Moody.class).build();
        cache.put("key", new Moody(names()));
        for (int hit = 0; hit < 4; hit++) {
            assertThat(cache.getIfPresent("key").names()).containsExactly("ann");
        }
        FAILURES_LEFT.set(1);

        assertThat(cache.getIfPresent("key").names()).containsExactly("ann");
    }

    @Test
    void aValuesSizeAllowsForItsObjects() throws Exception {
        // On the heap, a short string and the reference to it take 52 bytes.
        assertThat(sizeOf(Collections.nCopies(10_000, "ann"))).isBetween(520_000L, 700_000L);
        assertThat(sizeOf(List.of("a".repeat(100_000)))).isBetween(200_000L, 220_000L);
    }

    private static long sizeOf(List<String> names) throws Exception {
        return new EncodedValue(Payload.of(DEFAULT.encode(new ArrayList<>(names)))).size();
    }

    private static List<String> names() {
        return new ArrayList<>(List.of("ann"));
    }

    /** Returns the string that each of a miss and five hits held. */
    private static List<String> readAndChange(SeawallCache<String, List<String>> cache) {
        List<String> seen = new ArrayList<>();
        for (int read = 0; read < 6; read++) {
            List<String> value = cache.get("key");
            assertThat(value).containsExactly("ann");
            seen.add(value.set(0, "changed"));
        }
        return seen;
    }
}
