package io.seawall.benchmarks.peers;

import java.time.Duration;
import java.util.UUID;
import java.util.function.Function;

/**
 * What every contender is given.
 *
 * @param port of Redis, or of a proxy before it, on the loopback address
 * @param timeout of a Redis command
 * @param cluster whether that Redis is a server of a cluster
 */
public record Setup<V>(
        int port,
        String namespace,
        Class<V> type,
        Function<Long, V> loader,
        Duration ttl,
        Duration timeout,
        Copies copies,
        boolean cluster) {

    /** Which keys a contender that has local copies keeps them of. */
    public enum Copies {
        AS_BY_DEFAULT,
        ALL,
        NONE
    }

    /** Returns a set-up in a new namespace, whose values and commands do not time out within a scenario. */
    public static <V> Setup<V> of(int port, Class<V> type, Function<Long, V> loader) {
        String namespace = "b" + UUID.randomUUID().toString().substring(0, 7);
        return new Setup<>(
                port,
                namespace,
                type,
                loader,
                Duration.ofMinutes(10),
                Duration.ofSeconds(10),
                Copies.AS_BY_DEFAULT,
                false);
    }

    public Setup<V> at(int port) {
        return new Setup<>(port, namespace, type, loader, ttl, timeout, copies, cluster);
    }

    public Setup<V> withTtl(Duration ttl) {
        return new Setup<>(port, namespace, type, loader, ttl, timeout, copies, cluster);
    }

    public Setup<V> withTimeout(Duration timeout) {
        return new Setup<>(port, namespace, type, loader, ttl, timeout, copies, cluster);
    }

    public Setup<V> with(Copies copies) {
        return new Setup<>(port, namespace, type, loader, ttl, timeout, copies, cluster);
    }

    public Setup<V> onCluster(boolean cluster) {
        return new Setup<>(port, namespace, type, loader, ttl, timeout, copies, cluster);
    }

    public String uri() {
        return "redis://127.0.0.1:" + port;
    }
}
