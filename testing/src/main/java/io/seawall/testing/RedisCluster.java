package io.seawall.testing;

import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A real Redis Cluster of three primaries. It takes a little over two seconds to start, as Redis insists. */
public final class RedisCluster implements AutoCloseable {
    private static final int PRIMARIES = 3;

    private final List<RedisServer> servers = new ArrayList<>();

    private RedisCluster() {}

    /** Starts a cluster without replicas. */
    public static RedisCluster start() {
        return start(0);
    }

    /** Starts a cluster, passing these arguments to every server, and waits until it serves every slot. */
    public static RedisCluster start(int replicasPerPrimary, String... extraArgs) {
        List<String> args = new ArrayList<>(List.of("--cluster-enabled", "yes", "--repl-diskless-sync-delay", "0"));
        if (replicasPerPrimary > 0) {
            args.addAll(List.of("--cluster-node-timeout", "2000"));
        }
        args.addAll(List.of(extraArgs));
        RedisCluster cluster = new RedisCluster();
        try {
            for (int i = 0; i < PRIMARIES * (1 + replicasPerPrimary); i++) {
                cluster.servers.add(RedisServer.start(args.toArray(String[]::new)));
            }
            cluster.form();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    /** Returns the address of the first primary. */
    public String uri() {
        return servers.get(0).uri();
    }

    /** Returns every server, primaries first. */
    public List<RedisServer> servers() {
        return List.copyOf(servers);
    }

    /** Returns the servers that started as primaries, in the order of their slots. */
    public List<RedisServer> primaries() {
        return servers().subList(0, PRIMARIES);
    }

    /** Returns the servers that started as replicas. They follow the primaries in turn. */
    public List<RedisServer> replicas() {
        return servers().subList(PRIMARIES, servers.size());
    }

    /** Returns the sum of every primary's {@link RedisServer#commandCount}. */
    public long commandCount() {
        return primaries().stream().mapToLong(RedisServer::commandCount).sum();
    }

    @Override
    public void close() {
        servers.forEach(RedisServer::close);
    }

    private void form() {
        for (int i = 0; i < servers.size(); i++) {
            RedisCommands<String, String> redis = servers.get(i).commands();
            redis.clusterSetConfigEpoch(i + 1);
            if (i < PRIMARIES) {
                redis.clusterAddSlots(
                        IntStream.range(firstSlot(i), firstSlot(i + 1)).toArray());
            }
            // Meeting every pair is quicker than waiting for gossip.
            servers.subList(0, i).forEach(earlier -> redis.clusterMeet(RedisServer.HOST, earlier.port()));
        }
        for (RedisServer server : servers) {
            Polling.until("the cluster to form", () -> isUp(server.commands()));
        }
        for (int i = PRIMARIES; i < servers.size(); i++) {
            String primary = servers.get(i % PRIMARIES).commands().clusterMyId();
            servers.get(i).commands().clusterReplicate(primary);
        }
        for (RedisServer replica : replicas()) {
            Polling.until(
                    "a replica to catch up",
                    () -> replica.commands().info("replication").contains("master_link_status:up"));
        }
        for (RedisServer server : servers) {
            Polling.until(
                    "the replicas to be known",
                    () -> replicasKnownTo(server) == replicas().size());
        }
    }

    private boolean isUp(RedisCommands<String, String> redis) {
        return redis.clusterInfo().contains("cluster_state:ok")
                && !redis.clusterNodes().contains("handshake")
                && redis.clusterNodes().lines().count() == servers.size();
    }

    private static long replicasKnownTo(RedisServer server) {
        return server.commands()
                .clusterNodes()
                .lines()
                .filter(node -> node.contains("slave"))
                .count();
    }

    private static int firstSlot(int primary) {
        return SlotHash.SLOT_COUNT * primary / PRIMARIES;
    }
}
