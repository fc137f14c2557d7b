package io.seawall.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.spi.Scheduler;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The bound on a server's size. The rest of its behaviour is in the contract that every store passes. */
class MemoryServerTest {
    private static final int CAPACITY = 1 << 20;

    private final Seawall seawall = Seawall.builder()
            .store(new MemoryServer(new Stopped(), CAPACITY)::connect)
            .settings(Map.of("defaults.compression-threshold", "512MB"))
            .build();
    private final SeawallCache<Integer, String> cache =
            seawall.cache("items", Integer.class, String.class).build();

    @AfterEach
    void close() {
        seawall.close();
    }

    @Test
    void evictsBeyondItsCapacity() {
        String tenth = "x".repeat(CAPACITY / 10);
        IntStream.range(0, 50).forEach(key -> cache.put(key, tenth));

        assertThat(IntStream.range(0, 50)
                        .mapToObj(cache::getIfPresent)
                        .filter(Objects::nonNull)
                        .count())
                .isBetween(5L, 10L);
    }

    @Test
    void aPutThatFindsNoRoomOnlyInvalidates() {
        cache.put(1, "old");
        cache.put(2, "other");
        cache.put(1, "x".repeat(CAPACITY * 3 / 4));

        assertThat(cache.getIfPresent(1)).isNull();
        assertThat(cache.getIfPresent(2)).isEqualTo("other");
    }

    private static final class Stopped implements Scheduler {
        @Override
        public long nanoTime() {
            return 0;
        }

        @Override
        public Timer schedule(Runnable task, long delayNanos) {
            throw new AssertionError("The server sets no timers");
        }

        @Override
        public void execute(Runnable task) {
            throw new AssertionError("The server hands off no work");
        }
    }
}
