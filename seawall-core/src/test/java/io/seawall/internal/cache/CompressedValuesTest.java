package io.seawall.internal.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.seawall.Codec;
import io.seawall.SeawallCache;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Payload;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;

@ParameterizedClass
@Backends
class CompressedValuesTest extends FleetTestBase {
    private static final String PAGE = "green tea, 绿茶. ".repeat(1_000);

    private static final Codec<String> RAW = new Codec<>() {
        @Override
        public byte[] encode(String value) {
            return value.getBytes(ISO_8859_1);
        }

        @Override
        public String decode(byte[] bytes) {
            return new String(bytes, ISO_8859_1);
        }
    };

    CompressedValuesTest(Backend backend) {
        super(Fleet.on(backend));
    }

    @Test
    void aLoadedValueIsStoredCompressedAndAnyNodeReadsIt() {
        Node node = fleet.node();
        assertThat(node.cache(row).get(KEY, key -> PAGE)).isEqualTo(PAGE);
        SeawallCache<String, String> other =
                fleet.node(Map.of("defaults.compression-threshold", "512MB")).cache(row);

        await().until(() -> PAGE.equals(other.getIfPresent(KEY)));
        assertThat(stored(node).bytes()).hasSizeLessThan(PAGE.length() / 10);
    }

    @Test
    void onlyAValueOverTheThresholdIsCompressed() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = raw(node);

        cache.put(KEY, "x".repeat(4_096));
        assertThat(stored(node).isCompressed()).isFalse();
        cache.put(KEY, "x".repeat(4_097));
        assertThat(stored(node).isCompressed()).isTrue();
    }

    @Test
    void aCodecsBytesAreNeverTakenForCompressedOnes() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = raw(node);
        cache.put(KEY, "x".repeat(5_000));
        assertThat(cache.get(KEY)).isEqualTo("x".repeat(5_000));
        String lookalike = new String(stored(node).bytes(), ISO_8859_1);

        cache.put(KEY, lookalike);

        assertThat(cache.get(KEY)).isEqualTo(lookalike);
    }

    @Test
    void itsTagsEndIt() {
        Node node = fleet.node();
        SeawallCache<String, String> cache = node.seawall()
                .cache(Fleet.CACHE, String.class, String.class)
                .tags((key, value) -> List.of("tea"))
                .build(row);
        cache.put(KEY, PAGE);
        assertThat(stored(node).isCompressed()).isTrue();
        assertThat(cache.get(KEY)).isEqualTo(PAGE);

        node.seawall().invalidateTag("tea");

        assertThat(cache.getIfPresent(KEY)).isNull();
    }

    @Test
    void theLimitCountsTheBytesBeforeCompression() {
        SeawallCache<String, String> cache =
                fleet.node(Map.of("defaults.max-value-size", "10KB")).cache(row);

        cache.put(KEY, PAGE);

        assertThat(cache.getIfPresent(KEY)).isNull();
        assertThat(cache.stats().oversizedValues()).isOne();
    }

    @Test
    void aNodeWithALowerLimitLoadsForItselfAndLeavesTheValue() {
        SeawallCache<String, String> roomy = newCache();
        SeawallCache<String, String> tight =
                fleet.node(Map.of("defaults.max-value-size", "10KB")).cache(row);
        roomy.put(KEY, PAGE);

        assertThat(tight.get(KEY, key -> PAGE + "!")).isEqualTo(PAGE + "!");

        assertThat(roomy.get(KEY)).isEqualTo(PAGE);
    }

    private SeawallCache<String, String> raw(Node node) {
        return node.seawall()
                .cache(Fleet.CACHE, String.class, String.class)
                .codec(RAW)
                .build(row);
    }

    private static Payload stored(Node node) {
        return requireNonNull(requireNonNull(
                        node.link().read(new EntryKey(Fleet.CACHE, KEY)).join().currentValue())
                .payload());
    }
}
