package io.seawall.testing.chaos;

import io.seawall.testing.FaultProxy;
import io.seawall.testing.FaultProxy.Direction;
import io.seawall.testing.ProxiedConnection;
import io.seawall.testing.RedisServer;
import io.seawall.testing.history.Event;
import io.seawall.testing.history.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One Redis, which each node reaches through a proxy of its own. */
final class Standalone implements Deployment {
    private final RedisServer server = RedisServer.start();
    private final List<FaultProxy> proxies = IntStream.range(0, Round.NODES)
            .mapToObj(node -> FaultProxy.to(server.port()))
            .toList();

    @Override
    public String uri(int node) {
        return proxies.get(node).uri();
    }

    @Override
    public List<Consumer<Stage>> faults() {
        return List.of(
                this::restartEmpty,
                this::restartFromSnapshot,
                stage -> stage.freeze(server),
                stage -> hitConnection(stage, "is cut", ProxiedConnection::cut),
                stage -> hitConnection(stage, "holds what is sent", line -> line.hold(Direction.TO_SERVER)),
                stage -> hitConnection(stage, "loses what comes back", line -> line.swallow(Direction.TO_CLIENT)),
                stage -> hitConnection(stage, "is slow", line -> line.delay(Direction.BOTH, Duration.ofMillis(200))),
                this::partition);
    }

    @Override
    public RedisServer anyPrimary(Stage stage) {
        return server;
    }

    @Override
    public void close() {
        proxies.forEach(FaultProxy::close);
        server.close();
    }

    private void restartEmpty(Stage stage) {
        stage.during(Fault.WIPE, Event.ALL, "Redis is killed, and restarts empty", () -> crash(stage));
    }

    private void restartFromSnapshot(Stage stage) {
        long saved = stage.history().now();
        server.commands().save();
        stage.pause(500, 2_000);
        Runnable over = stage.history().rollback(saved, "Redis is killed, and restarts from an older snapshot");
        crash(stage);
        over.run();
        try {
            Files.delete(Path.of(
                    Objects.requireNonNull(server.commands().configGet("dir").get("dir")), "dump.rdb"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void crash(Stage stage) {
        server.kill();
        stage.pause(0, 1_500);
        server.restart();
    }

    private void hitConnection(Stage stage, String what, Consumer<ProxiedConnection> harm) {
        int node = stage.random().nextInt(proxies.size());
        FaultProxy proxy = proxies.get(node);
        boolean notices = stage.random().nextInt(3) == 0;
        String whose = "node " + node + (notices ? "'s subscription " : "'s connection ");
        stage.during(notices ? Fault.DEAF : Fault.UNREACHABLE, node, whose + what, () -> {
            stage.pick(notices ? proxy.subscriptions() : proxy.commandConnections())
                    .ifPresent(harm);
            stage.pause(300, 2_500);
            proxy.heal();
        });
    }

    private void partition(Stage stage) {
        int node = stage.random().nextInt(proxies.size());
        stage.during(Fault.UNREACHABLE, node, "node " + node + " is cut off", () -> {
            proxies.get(node).refuse();
            stage.pause(300, 2_500);
            proxies.get(node).heal();
        });
    }
}
