package io.seawall.testing;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.testing.FaultProxy.Direction;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultProxyTest {
    @AutoClose
    private static final RedisServer REDIS = RedisServer.start();

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(REDIS.port());

    @Test
    void whatIsHeldArrivesAfterItsSenderHasClosed() throws IOException {
        proxy.hold(Direction.TO_SERVER);
        try (Socket client = send(proxy, "SET held yes")) {
            await().until(() -> client.isConnected()
                    && proxy.connections().stream().anyMatch(each -> each.waitingBytes(Direction.TO_SERVER) > 0));
        }
        await().until(proxy::connections, List::isEmpty);
        assertThat(REDIS.commands().get("held")).isNull();

        proxy.release();

        await().until(() -> REDIS.commands().get("held"), "yes"::equals);
    }

    @Test
    void swallowingRepliesLetsCommandsThrough() throws IOException {
        proxy.swallow(Direction.TO_CLIENT);
        try (Socket client = send(proxy, "SET swallowed yes")) {
            await().until(() -> REDIS.commands().get("swallowed"), "yes"::equals);
            proxy.cut();
            assertThat(client.getInputStream().readAllBytes()).isEmpty();
        }
    }

    @Test
    void aRoundTripTakesAtLeastTheAddedDelay() throws IOException {
        Duration added = Duration.ofMillis(100);
        long start = System.nanoTime();
        try (FaultProxy slow = FaultProxy.to(REDIS.port(), added);
                Socket client = send(slow, "PING")) {
            assertThat(client.getInputStream().readNBytes(5)).asString().isEqualTo("+PONG");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(added);
        }
    }

    private static Socket send(FaultProxy through, String command) throws IOException {
        Socket client = new Socket(InetAddress.getLoopbackAddress(), through.port());
        client.getOutputStream().write((command + "\r\n").getBytes(StandardCharsets.US_ASCII));
        return client;
    }
}
