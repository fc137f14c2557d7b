package io.seawall.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.Lease.Release;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.store.Peer;
import io.seawall.testing.store.StoreTestBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;

@ParameterizedClass
@Backends
class ChangeContractTest extends StoreTestBase {

    @Test
    void everyChangeRaisesTheGenerationOfAnAbsentEntryToo() {
        List<Long> generations = new ArrayList<>(List.of(read().gen()));
        for (int i = 0; i < 10; i++) {
            invalidate();
            generations.add(read().gen());
            put("v");
            generations.add(read().gen());
        }
        assertThat(generations).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void invalidateLeavesTheValueAndTheLeaseInPlace() {
        load(FIRST, "v1");
        lease(SECOND);
        invalidate();

        Entry entry = read();
        assertThat(entry.currentValue()).isNull();
        assertThat(textOf(entry.value())).isEqualTo("v1");
        assertThat(entry.lease().isHeldBy(SECOND)).isTrue();
    }

    @Test
    void putStoresACurrentValueAndLeavesTheLease() {
        load(FIRST, "v1");
        lease(SECOND);
        put("v2");

        Entry entry = read();
        assertThat(textOf(entry.currentValue())).isEqualTo("v2");
        assertThat(entry.currentValue().id()).isEqualTo(PUT_ID);
        assertThat(entry.lease().isHeldBy(SECOND)).isTrue();
    }

    @Test
    void aChangeEndsABackoffOrAWaiver() {
        for (Release reason : List.of(Release.FAILED, Release.DECLINED)) {
            for (Runnable change : List.<Runnable>of(this::invalidate, () -> put("v"))) {
                lease(FIRST);
                release(FIRST, reason);
                change.run();
                assertThat(read().lease()).isEqualTo(Lease.FREE);
            }
        }
    }

    @Test
    void acquireNeverDatesAChangeTooEarly() {
        assertThat(lease(FIRST).changedAt()).isEqualTo(Entry.NEVER);
        Span change = during(this::invalidate);

        long changedAt = acquire(SECOND, 0).changedAt();
        assertAfter(changedAt, change, Duration.ZERO);
        assertThat(changedAt).isGreaterThanOrEqualTo(change.start());
    }

    @Test
    void aChangeSaysUntilWhenTheDatabaseMayLag() {
        Duration settle = Duration.ofSeconds(20);
        Span invalidate = during(() -> store.invalidate(KEY, settle.toNanos()).join());
        assertAfter(read().settledAt(), invalidate, settle);

        Span put = during(() -> store.put(KEY, PUT_ID, payload("v"), TEN_MINUTES, 2 * settle.toNanos())
                .join());
        assertAfter(read().settledAt(), put, settle.multipliedBy(2));
    }

    @Test
    void clearRemovesEveryEntryOfItsCache() {
        List<EntryKey> keys = IntStream.range(0, 1_500)
                .mapToObj(i -> new EntryKey("items", "k" + i))
                .toList();
        keys.stream()
                .map(key -> store.put(key, PUT_ID, payload("v"), TEN_MINUTES, 0))
                .toList()
                .forEach(CompletableFuture::join);

        store.clear("items").join();
        assertThat(store.readAll(keys)).allMatch(reply -> reply.join().equals(Entry.ABSENT));
    }

    @Test
    void clearRevokesALease() {
        lease(FIRST);
        store.clear(KEY.cache()).join();

        assertThat(store.renew(KEY, FIRST).join()).isFalse();
        assertThat(fill(FIRST, "v1")).isEqualTo(Entry.ABSENT);
    }

    @Test
    void clearLeavesOtherCachesAndNamespaces() {
        Peer stranger = join(fleet.namespace() + "-2", fleet.clock());
        put("v1");
        stranger.store.clear(KEY.cache()).join();
        for (String cache : List.of("item", "items:", "*", "item?", "item[s]", "")) {
            store.clear(cache).join();
        }
        assertThat(textOf(read().currentValue())).isEqualTo("v1");
    }
}
