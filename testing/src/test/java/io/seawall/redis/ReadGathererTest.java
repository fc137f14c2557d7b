package io.seawall.redis;

import static io.seawall.redis.StoreNode.key;
import static io.seawall.redis.StoreNode.payload;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.Entry;
import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reads that overlap may share a command, and never an answer. */
class ReadGathererTest {
    private static final int KEYS = 500;

    @Test
    void eachReadGetsItsOwnKeysValue() {
        try (RedisServer server = RedisServer.start();
                StoreNode node = StoreNode.connected(server.uri())) {
            IntStream.range(0, KEYS).forEach(i -> node.put(key(i), "value " + i));
            server.freeze();
            List<CompletableFuture<Entry>> reads = readEveryKey(node);

            server.thaw();

            for (int i = 0; i < KEYS; i++) {
                assertThat(reads.get(i).join().currentValue().payload().bytes())
                        .isEqualTo(payload("value " + i).bytes());
            }
        }
    }

    @Test
    void everyReadFailsWhenTheConnectionGoesAndLaterOnesWork() {
        try (RedisServer server = RedisServer.start();
                StoreNode node = StoreNode.connected(server.uri())) {
            server.freeze();
            List<CompletableFuture<Entry>> reads = readEveryKey(node);

            server.kill();

            StoreNode.eventually().until(() -> reads.stream().allMatch(CompletableFuture::isCompletedExceptionally));
            server.restart();
            node.awaitCommands();
            assertThat(readEveryKey(node)).allMatch(read -> read.join().currentValue() == null);
        }
    }

    private static List<CompletableFuture<Entry>> readEveryKey(StoreNode node) {
        return IntStream.range(0, KEYS).mapToObj(i -> node.store.read(key(i))).toList();
    }
}
