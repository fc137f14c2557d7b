package io.seawall.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.Lease.Release;
import io.seawall.testing.fixture.Backends;
import io.seawall.testing.store.StoreTestBase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;

/** How long an entry lives. In memory the clock runs until it is gone; Redis is asked for its TTL. */
@ParameterizedClass
@Backends
class LifeContractTest extends StoreTestBase {
    private static final Lifetime INSTANT = lifetime(Duration.ofMillis(1));

    @Test
    void anEntryLivesAsLongAsItsCurrentValueIsKept() {
        Duration keep = Duration.ofMinutes(2);
        Lifetime lifetime = new Lifetime(INSTANT.refreshAfter(), INSTANT.freshFor(), keep.toNanos());
        lease(FIRST);
        assertLives(keep, () -> store.fill(KEY, FIRST, payload("v1"), lifetime).join());
    }

    @Test
    void aShortLivedValueGoesWithItsEntry() {
        lease(FIRST);
        store.fill(KEY, FIRST, payload("v1"), INSTANT).join();
        fleet.pass(Duration.ofNanos(INSTANT.keepFor() + rounding()));
        assertThat(read()).isEqualTo(Entry.ABSENT);
    }

    @Test
    void aValueKeptForeverDoesNotExpireUntilItIsInvalidated() {
        store.put(KEY, PUT_ID, payload("v1"), new Lifetime(1, INSTANT.freshFor(), Long.MAX_VALUE), 0)
                .join();
        if (fleet.hasManualClock()) {
            fleet.pass(Duration.ofDays(3_650));
        } else {
            assertThat(millisLeftInRedis()).isEqualTo(-1);
        }
        assertThat(read().currentValue().keepUntil()).isGreaterThan(Lifetime.FOREVER / 2);
        assertLives(StoreClient.CHANGE_MEMORY, this::invalidate);
    }

    @Test
    void anEntryWithOnlyALeaseLivesForItsTerm() {
        assertLives(Lease.TERM, () -> lease(FIRST));
    }

    @Test
    void aLeaseOutlivesTheValueThatItIsToReplace() {
        lease(FIRST);
        store.fill(KEY, FIRST, payload("v1"), lifetime(Duration.ofSeconds(1))).join();
        assertLives(Lease.TERM, () -> lease(SECOND));
    }

    @Test
    void anEntryOutlivesAFailureSoThatFailuresAreCounted() {
        lease(SECOND);
        store.fill(KEY, SECOND, payload("v1"), lifetime(Duration.ofSeconds(1))).join();
        lease(FIRST);
        assertLives(Lease.FIRST_BACKOFF.plus(Lease.TERM), () -> release(FIRST, Release.FAILED));
    }

    @Test
    void anUnusedLeaseLeavesNothingBehind() {
        lease(FIRST);
        release(FIRST, Release.UNUSED);
        assertThat(read()).isEqualTo(Entry.ABSENT);
    }

    @Test
    void invalidateShortensALifeToTheMemoryOfTheChange() {
        load(FIRST, "v1");
        assertLives(StoreClient.CHANGE_MEMORY, this::invalidate);
    }

    @Test
    void aPutIsRememberedAfterItsValueHasExpired() {
        assertLives(
                StoreClient.CHANGE_MEMORY,
                () -> store.put(KEY, PUT_ID, payload("v1"), INSTANT, 0).join());
    }

    @Test
    void anEntryLivesUntilTheSettleTimeEnds() {
        Duration settle = Duration.ofMinutes(2);
        assertLives(settle, () -> store.invalidate(KEY, settle.toNanos()).join());
    }

    @Test
    void laterStepsDoNotCutShortTheMemoryOfAChange() {
        assertLives(StoreClient.CHANGE_MEMORY, () -> {
            invalidate();
            lease(FIRST);
            store.renew(KEY, FIRST).join();
            store.fill(KEY, FIRST, payload("v1"), INSTANT).join();
        });
    }

    private void assertLives(Duration life, Runnable commands) {
        Span span = during(commands);
        if (fleet.hasManualClock()) {
            fleet.pass(life.minusNanos(1));
            assertThat(read()).isNotEqualTo(Entry.ABSENT);
            fleet.pass(Duration.ofNanos(1));
            assertThat(read()).isEqualTo(Entry.ABSENT);
            return;
        }
        long left = Duration.ofMillis(millisLeftInRedis()).toNanos();
        assertThat(life.toNanos() - left).isBetween(-rounding(), now() - span.start() + rounding());
    }

    private long millisLeftInRedis() {
        List<Long> found = backend.redisMillisToLive(fleet.namespace());
        assertThat(found).hasSize(1);
        return found.get(0);
    }
}
