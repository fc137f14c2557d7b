package io.seawall.testing.chaos;

import io.lettuce.core.KillArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.testing.RedisSentinel;
import io.seawall.testing.RedisServer;
import io.seawall.testing.history.Event;
import io.seawall.testing.history.Fault;
import io.seawall.testing.history.History;
import java.io.File;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A primary and a replica under Sentinel, which is quick to fail over only while the history says so. */
final class Sentinel implements Deployment {
    private final RedisSentinel group;

    /** When a server began to follow another, which can leave it a snapshot file of that moment. */
    private final NavigableSet<Long> demotions = new TreeSet<>(Set.of(0L));

    Sentinel(List<String> serverArgs) {
        group = RedisSentinel.start(1, serverArgs);
        giveUpAfter(60_000);
    }

    @Override
    public String uri(int node) {
        return group.uri();
    }

    @Override
    public List<Consumer<FaultContext>> faults() {
        return List.of(
                context -> replacePrimary(
                        context, "the primary is killed", RedisServer::kill, old -> restart(context, old)),
                context -> replacePrimary(context, "the primary is frozen", RedisServer::freeze, RedisServer::thaw),
                this::deposeLivePrimary,
                context -> context.freeze(group.primary()),
                context -> context.cutAnyConnection(group.primary()));
    }

    @Override
    public RedisServer anyPrimary(FaultContext context) {
        return group.primary();
    }

    @Override
    public void close() {
        group.close();
    }

    private void replacePrimary(
            FaultContext context, String what, Consumer<RedisServer> stop, Consumer<RedisServer> resume) {
        RedisServer old = group.primary();
        context.duringFailover(old, group.replica(), what + " until Sentinel has replaced it", () -> {
            stop.accept(old);
            giveUpAfter(1_000);
            group.awaitSuccessorOf(old);
            giveUpAfter(60_000);
            resume.accept(old);
            context.pause(0, 500);
            demote(context);
        });
    }

    /**
     * A server may come back as a primary, with the file of its last full synchronisation or with nothing. Nodes that
     * have yet to hear of its successor then read a state far older than the replica's.
     */
    private void restart(FaultContext context, RedisServer old) {
        History history = context.history();
        long start = history.now();
        old.restart();
        if (!old.commands().info("replication").contains("role:master")) {
            return;
        }
        File file = new File(old.commands().configGet("dir").get("dir"), "dump.rdb");
        if (file.exists()) {
            long age = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - file.lastModified());
            long saved = Objects.requireNonNullElse(demotions.floor(history.now() - age), 0L);
            history.add(new Event.Window(
                    start, history.now(), Fault.ROLLBACK, Event.ALL, saved, "the old primary restarts from its file"));
        } else {
            history.add(
                    new Event.Window(start, history.now(), Fault.WIPE, Event.ALL, 0, "the old primary restarts empty"));
        }
    }

    private void deposeLivePrimary(FaultContext context) {
        context.duringFailover(
                group.primary(), group.replica(), "Sentinel deposes a primary that still takes writes", () -> {
                    group.failover();
                    context.pause(200, 1_000);
                    demote(context);
                });
    }

    /** Does now what Sentinel would do in ten seconds: it closes the clients' connections in the same step. */
    private void demote(FaultContext context) {
        demotions.add(context.history().now());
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
