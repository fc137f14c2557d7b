package io.seawall.testing.chaos;

import io.lettuce.core.cluster.SlotHash;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;
import io.seawall.testing.history.Event;
import io.seawall.testing.history.Fault;
import java.util.List;
import java.util.function.Consumer;

/** Three primaries with a replica each, which are quick to fail over only while the history says so. */
final class Cluster implements Deployment {
    private final RedisCluster cluster = RedisCluster.start(1);

    Cluster() {
        giveUpAfter(60_000);
    }

    @Override
    public String uri(int node) {
        return cluster.uri();
    }

    @Override
    public List<Consumer<Stage>> faults() {
        return List.of(
                stage -> replacePrimary(stage, "a primary is killed", RedisServer::kill, RedisServer::restart),
                stage -> replacePrimary(stage, "a primary is frozen", RedisServer::freeze, RedisServer::thaw),
                this::deposeLivePrimary,
                this::moveSlot,
                stage -> stage.freeze(anyPrimary(stage)),
                stage -> stage.cutAnyConnection(anyPrimary(stage)));
    }

    @Override
    public void close() {
        cluster.close();
    }

    private void replacePrimary(Stage stage, String what, Consumer<RedisServer> stop, Consumer<RedisServer> resume) {
        RedisServer old = anyPrimary(stage);
        RedisServer heir = cluster.replicaOf(old);
        stage.duringFailover(old, heir, what + " until the cluster has replaced it", () -> {
            giveUpAfter(2_000);
            stop.accept(old);
            Stage.await(
                    "a replica's promotion",
                    () -> heir.commands().info("replication").contains("role:master"));
            resume.accept(old);
            awaitRepair(old);
            giveUpAfter(60_000);
        });
    }

    private void deposeLivePrimary(Stage stage) {
        RedisServer old = anyPrimary(stage);
        stage.duringFailover(old, cluster.replicaOf(old), "a replica takes over from a live primary", () -> {
            cluster.failover(old);
            awaitRepair(old);
        });
    }

    private void moveSlot(Stage stage) {
        int slot = SlotHash.getSlot(stage.anyEntry());
        RedisServer source = cluster.ownerOf(slot);
        List<RedisServer> others = cluster.servers().stream()
                .filter(server -> !server.equals(source)
                        && server.commands().info("replication").contains("role:master"))
                .toList();
        RedisServer target = stage.pick(others).orElseThrow();
        stage.during(Fault.UNREACHABLE, Event.ALL, "slot " + slot + " moves", () -> {
            cluster.beginMove(slot, source, target);
            stage.pause(100, 500);
            cluster.moveKeys(slot, source, target);
            stage.pause(100, 500);
            cluster.finishMove(slot, source, target);
        });
    }

    @Override
    public RedisServer anyPrimary(Stage stage) {
        return cluster.ownerOf(stage.anyEntry());
    }

    private void awaitRepair(RedisServer deposed) {
        deposed.awaitReplication();
        for (RedisServer server : cluster.servers()) {
            Stage.await(
                    "the cluster to be whole",
                    () -> server.commands().clusterInfo().contains("cluster_state:ok")
                            && !server.commands().clusterNodes().contains("fail"));
        }
    }

    private void giveUpAfter(int millis) {
        cluster.servers()
                .forEach(server -> server.commands().configSet("cluster-node-timeout", Integer.toString(millis)));
    }
}
