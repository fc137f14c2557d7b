package io.seawall.testing.fleet;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.SeawallCache;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Fleet;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicasOnClusterTest extends HotScene {
    private final List<RedisServer> shards = Backend.CLUSTER.primaries();

    ReplicasOnClusterTest() {
        super(Fleet.on(Backend.CLUSTER).set("defaults.hot.replicas", "2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "8"})
    void noShardTakesMoreThanHalfOfAHotKeysReads(String replicas) {
        fleet.set("defaults.hot.replicas", replicas);
        List<SeawallCache<String, String>> caches = startHot(6);

        assertThat(shares(() -> read(caches, 300))).allMatch(share -> share < 0.5);
        assertThat(row.loads()).isOne();
    }

    @Test
    void oneReplicaSharesTheReadsWithHome() {
        fleet.set("defaults.hot.replicas", "1");
        List<SeawallCache<String, String>> caches = startHot(6);

        List<Double> shares = shares(() -> read(caches, 300));

        assertThat(shares.subList(1, 3)).allMatch(share -> share > 0.35);
    }

    @Test
    void readsStaySpreadWhileTheKeyReloads() {
        fleet.set("defaults.ttl", "1s");
        List<SeawallCache<String, String>> caches = startHot(6);
        Runnable fourReloads = () -> await().until(() -> !read(caches, 100).isEmpty() && row.loads() >= 5);

        assertThat(shares(fourReloads)).allMatch(share -> share < 0.5);
    }

    @Test
    void anEntryDeletedByHandIsGoneFromItsReplicasWithinMaxLag() {
        fleet.set("defaults.max-lag", "300ms");
        List<SeawallCache<String, String>> caches = startHot(2);
        read(caches, 50);
        row.commit();
        String entries = fleet.site().namespace() + ":sw1:*";
        shards.forEach(shard -> shard.commands().keys(entries).forEach(shard.commands()::del));

        fleet.pass(Duration.ofMillis(300));

        assertThat(read(caches, 20)).containsExactly("v2");
    }

    /** Returns each shard's share of the reads, least first. */
    private List<Double> shares(Runnable traffic) {
        long[] reads = shards.stream().mapToLong(shard -> -readsAt(shard)).toArray();
        traffic.run();
        Arrays.setAll(reads, shard -> reads[shard] + readsAt(shards.get(shard)));
        double total = Arrays.stream(reads).sum();
        return Arrays.stream(reads).sorted().mapToObj(count -> count / total).toList();
    }
}
