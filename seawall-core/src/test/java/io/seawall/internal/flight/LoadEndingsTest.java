package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Codec;
import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.fixture.Call;
import io.seawall.testing.fixture.Fleet;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.FleetTestBase;
import io.seawall.testing.fixture.Gate;
import io.seawall.testing.fixture.Link.Op;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@Backends
class LoadEndingsTest extends FleetTestBase {

    LoadEndingsTest(Backend backend) {
        super(Fleet.on(backend).set("defaults.null-ttl", "0").set("defaults.max-value-size", "1KB"));
    }

    /** The ways in which a load ends with nothing to store. */
    enum Ending {
        EXCEPTION,
        CHECKED_EXCEPTION,
        ERROR,
        UNENCODABLE,
        NULL,
        VETO,
        TOO_BIG;

        String result() throws IOException {
            return switch (this) {
                case EXCEPTION -> throw new IllegalStateException(name());
                case CHECKED_EXCEPTION -> throw new IOException(name());
                case ERROR -> throw new LinkageError(name());
                case NULL -> null;
                case TOO_BIG -> "x".repeat(2_000);
                case UNENCODABLE, VETO -> name();
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void howeverALoadEndsItsLeaseIsFreedAndOtherNodesGoOn(Ending ending) throws IOException {
        Node node = fleet.node();
        SeawallCache<String, String> cache = node.seawall()
                .cache(Fleet.CACHE, String.class, String.class)
                .codec(new Fussy())
                .build();
        ReadOptions<String> options = ReadOptions.<String>defaults().storeIf(value -> !"VETO".equals(value));
        Gate gate = fleet.gate();
        Call<String> holder =
                fleet.call(() -> cache.get(KEY, key -> gate.pass(ending).result(), options));
        gate.awaitArrivals(1);
        CompletableFuture<String> waiter = startWaiting(fleet.node());

        gate.open();

        switch (ending) {
            case NULL, VETO, TOO_BIG -> assertThat(holder.result()).isEqualTo(ending.result());
            default -> {
                assertThat(holder.failure()).hasStackTraceContaining(ending.name());
                fleet.pass(POLL);
            }
        }
        assertThat(resultOf(waiter)).isEqualTo("v1");
        assertThat(node.link().sent(Op.RELEASE)).isOne();
        assertThat(node.link().sent(Op.FILL)).isZero();
    }

    private static final class Fussy implements Codec<String> {
        @Override
        public byte[] encode(String value) throws IOException {
            if (value.equals("UNENCODABLE")) {
                throw new IOException(value);
            }
            return value.getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public String decode(byte[] bytes) {
            return new String(bytes, StandardCharsets.UTF_8);
        }
    }
}
