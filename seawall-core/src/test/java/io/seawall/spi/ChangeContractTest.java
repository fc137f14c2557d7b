package io.seawall.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.Lease.Release;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.store.StoreTestBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
}
