package io.seawall.internal.journal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.EntryKey;
import io.seawall.spi.StoreClient;
import io.seawall.testing.ManualScheduler;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The journal over a store that fails every key named "dead…" and takes all else. */
class DeadShardJournalTest {
    private static final EntryKey LIVE = new EntryKey("items", "live");

    private final ManualScheduler clock = new ManualScheduler();
    private final List<Object> delivered = new ArrayList<>();
    private final StoreClient store = (StoreClient) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {StoreClient.class},
            (proxy, method, arguments) ->
                    arguments[0] instanceof EntryKey key && key.text().startsWith("dead")
                            ? failedFuture(new IOException("The shard is down"))
                            : completedFuture(null));
    private final Journal journal =
            new Journal(store, clock, () -> Duration.ofMillis(500), delivered::add, delivered::add);

    @Test
    void closeDeliversAChangeThatLiesBehindThoseOfADeadShard() {
        deferBehindDeadKeys();

        journal.close();

        assertThat(delivered).containsExactly(LIVE);
    }

    @Test
    void aDeadShardHoldsUpALiveOneOnlyBriefly() {
        deferBehindDeadKeys();

        clock.advance(Duration.ofSeconds(1));

        assertThat(delivered).containsExactly(LIVE);
    }

    @Test
    void resendingAClearDoesNotKeepItPendingForEver() {
        journal.clear("items", 0).join();
        for (int doubt = 0; doubt < 3; doubt++) {
            clock.advance(Duration.ofSeconds(20));
            journal.resendRecent(key -> true);
            clock.advance(Duration.ofSeconds(1));
        }

        assertThat(delivered).containsExactly("items");
    }

    private void deferBehindDeadKeys() {
        for (int key = 0; key < 5_000; key++) {
            defer(new EntryKey("items", "dead" + key));
        }
        defer(LIVE);
    }

    private void defer(EntryKey key) {
        journal.change(key, 0, () -> failedFuture(new IOException("The connection is lost")));
    }
}
