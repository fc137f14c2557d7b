package io.seawall.internal.journal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.seawall.spi.EntryKey;
import io.seawall.spi.StoreClient;
import io.seawall.testing.ManualScheduler;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    private final Journal journal = new Journal(store, clock, () -> Duration.ofMillis(500), delivered::add);

    @Test
    void closeDeliversAChangeThatLiesBehindThoseOfADeadShard() {
        deferBehindDeadKeys();

        journal.close();

        assertThat(delivered).containsExactly(ChangeTarget.of(LIVE));
    }

    @Test
    void aDeadShardHoldsUpALiveOneOnlyBriefly() {
        deferBehindDeadKeys();

        clock.advance(Duration.ofSeconds(2));

        assertThat(delivered).containsExactly(ChangeTarget.of(LIVE));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aResentChangeAgesOut(boolean isClear) {
        ChangeTarget target = isClear ? ChangeTarget.allOf("items") : ChangeTarget.of(LIVE);
        journal.invalidate(target, 0).join();
        delivered.clear();
        for (int doubt = 0; doubt < 3; doubt++) {
            clock.advance(Duration.ofSeconds(20));
            journal.resendRecent(key -> true);
            clock.advance(Duration.ofSeconds(1));
        }

        assertThat(delivered).containsExactly(target);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOverflowClearsOnlyTheCacheThatOverflowed(boolean acknowledged) {
        CompletableFuture<Void> reply = acknowledged ? completedFuture(null) : failedFuture(new IOException("Down"));
        journal.put(LIVE, 0, () -> reply);
        for (int key = 0; key < 125_000; key++) {
            journal.put(new EntryKey("cart", "k" + key), 0, () -> reply);
        }
        delivered.clear();

        journal.resendRecent(key -> true);
        clock.advance(Duration.ofSeconds(5));

        assertThat(delivered)
                .contains(ChangeTarget.of(LIVE), ChangeTarget.allOf("cart"))
                .doesNotContain(ChangeTarget.allOf("items"));
    }

    @Test
    void aBurstWaitsForRepliesInsteadOfFillingTheStoresQueue() {
        List<CompletableFuture<Void>> sent = new CopyOnWriteArrayList<>();
        Journal patient = new Journal(store, clock, () -> Duration.ofMinutes(1), target -> {});
        Thread writer = new Thread(() -> IntStream.range(0, 2_001)
                .forEach(key -> patient.put(LIVE, 0, () -> {
                    CompletableFuture<Void> reply = new CompletableFuture<>();
                    sent.add(reply);
                    return reply;
                })));

        writer.start();
        await().until(() -> writer.getState() == Thread.State.TIMED_WAITING);
        assertThat(sent).hasSize(2_000);

        sent.get(0).complete(null);
        await().until(() -> sent.size() == 2_001);
    }

    private void deferBehindDeadKeys() {
        for (int key = 0; key < 5_000; key++) {
            defer(new EntryKey("items", "dead" + key));
        }
        defer(LIVE);
        delivered.clear();
    }

    private void defer(EntryKey key) {
        journal.put(key, 0, () -> failedFuture(new IOException("The connection is lost")));
    }
}
