package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Setup;
import io.seawall.testing.RedisCluster;
import io.seawall.testing.RedisServer;

/** One Redis, or a cluster of three primaries. */
record Servers(int port, boolean cluster, Runnable stop) {

    static Servers start(boolean cluster) {
        if (cluster) {
            RedisCluster all = RedisCluster.start();
            return new Servers(all.primaries().get(0).port(), true, all::close);
        }
        RedisServer one = RedisServer.start();
        return new Servers(one.port(), false, one::close);
    }

    /** Returns a set-up in which every read goes to these servers. */
    Setup<?> withoutCopies(Value value) {
        return value.setup(port).onCluster(cluster).with(Setup.Copies.NONE);
    }
}
