package io.seawall.testing.chaos;

import io.lettuce.core.KillArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.testing.RedisSentinel;
import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.function.Consumer;

/** A primary and a replica under Sentinel, which is quick to fail over only while the history says so. */
final class Sentinel implements Deployment {
    private final RedisSentinel group = RedisSentinel.start(1);

    Sentinel() {
        giveUpAfter(60_000);
    }

    @Override
    public String uri(int node) {
        return group.uri();
    }

    @Override
    public List<Consumer<Stage>> faults() {
        return List.of(
                stage -> replacePrimary(stage, "the primary is killed", RedisServer::kill, RedisServer::restart),
                stage -> replacePrimary(stage, "the primary is frozen", RedisServer::freeze, RedisServer::thaw),
                this::deposeLivePrimary,
                stage -> stage.freeze(group.primary()),
                stage -> stage.cutAnyConnection(group.primary()));
    }

    @Override
    public void close() {
        group.close();
    }

    private void replacePrimary(Stage stage, String what, Consumer<RedisServer> stop, Consumer<RedisServer> resume) {
        RedisServer old = group.primary();
        stage.duringFailover(old, group.replica(), what + " until Sentinel has replaced it", () -> {
            stop.accept(old);
            giveUpAfter(1_000);
            group.awaitSuccessorOf(old);
            giveUpAfter(60_000);
            resume.accept(old);
            stage.pause(0, 500);
            demote();
        });
    }

    private void deposeLivePrimary(Stage stage) {
        stage.duringFailover(
                group.primary(), group.replica(), "Sentinel deposes a primary that still takes writes", () -> {
                    group.failover();
                    stage.pause(200, 1_000);
                    demote();
                });
    }

    /** Does now what Sentinel would do in ten seconds: it closes the clients' connections in the same step. */
    private void demote() {
        RedisCommands<String, String> deposed = group.replica().commands();
        int primary = group.primary().port();
        deposed.multi();
        deposed.replicaof("127.0.0.1", primary);
        deposed.clientKill(KillArgs.Builder.typeNormal());
        deposed.clientKill(KillArgs.Builder.typePubsub());
        deposed.exec();
        group.replica().awaitReplication();
    }

    private void giveUpAfter(int millis) {
        group.sentinels()
                .get(0)
                .call("SENTINEL", "SET", RedisSentinel.MASTER, "down-after-milliseconds", Integer.toString(millis));
    }
}
