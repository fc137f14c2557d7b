package io.seawall.testing.store;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.Group;
import io.seawall.spi.Lease;
import io.seawall.spi.Lease.Release;
import io.seawall.testing.RedisBackend;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Patience;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The parts of the contract that only a server across a network can put to the test. */
@ParameterizedClass
@EnumSource(RedisBackend.class)
class RemoteContractTest extends StoreTestBase {

    @Test
    void everyCommandFailsByItsTimeoutWhileTheServerIsFrozen() {
        self.timeout = Duration.ofMillis(50);
        whileFrozen(() -> assertThat(List.<CompletableFuture<?>>of(
                        store.read(KEY),
                        store.readAll(List.of(KEY)).get(0),
                        store.peek(KEY),
                        store.acquire(KEY, FIRST, 0, Lease.FREE),
                        store.renew(KEY, FIRST),
                        store.fill(KEY, FIRST, payload("v1"), TEN_MINUTES),
                        store.release(KEY, FIRST, Release.UNUSED),
                        store.invalidate(KEY, 0),
                        store.put(KEY, PUT_ID, payload("v1"), TEN_MINUTES, 0),
                        store.invalidate(Group.ofCache("items"), 0)))
                .allSatisfy(reply -> await().until(reply::isCompletedExceptionally)));
    }

    @Test
    void aPutThatArrivesAfterItsTimeoutOnlyInvalidates() {
        put("v1");
        long gen = read().gen();
        self.timeout = Duration.ofMillis(200);
        whileFrozen(() -> {
            CompletableFuture<Void> late = store.put(KEY, FIRST, payload("late"), TEN_MINUTES, 0);
            await().until(late::isCompletedExceptionally);
        });
        self.timeout = Patience.LIMIT;

        await().ignoreExceptions().until(() -> read().gen() > gen);
        assertThat(read().currentValue()).isNull();
    }

    @Test
    void aPutThatFindsNoRoomOnlyInvalidates() {
        put("v1");
        primaries().forEach(server -> server.commands().configSet("maxmemory", "1"));
        try {
            put("v2");
            assertThat(read().currentValue()).isNull();
        } finally {
            primaries().forEach(server -> server.commands().configSet("maxmemory", "0"));
        }
    }

    private void whileFrozen(Runnable steps) {
        primaries().forEach(RedisServer::freeze);
        try {
            steps.run();
        } finally {
            primaries().forEach(RedisServer::thaw);
        }
    }

    private List<RedisServer> primaries() {
        return ((RedisBackend) backend).primaries();
    }
}
