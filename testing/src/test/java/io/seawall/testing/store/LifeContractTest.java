package io.seawall.testing.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.Entry;
import io.seawall.spi.Lease;
import io.seawall.spi.Lease.Release;
import io.seawall.spi.Lifetime;
import io.seawall.spi.StoreClient;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Backend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** How long an entry lives. In memory the clock runs until it is gone; Redis is asked for its TTL. */
@ParameterizedClass
@EnumSource(Backend.class)
class LifeContractTest extends StoreContract {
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
        site.pass(Duration.ofNanos(INSTANT.keepFor() + rounding()));
        assertThat(read()).isEqualTo(Entry.ABSENT);
    }

    @Test
    void aValueKeptForeverDoesNotExpireUntilItIsInvalidated() {
        store.put(KEY, PUT_ID, payload("v1"), new Lifetime(1, INSTANT.freshFor(), Long.MAX_VALUE), 0)
                .join();
        if (site.hasManualClock()) {
            site.pass(Duration.ofDays(3_650));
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
    void anEntryLivesUntilTheOriginHasSettled() {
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
        if (site.hasManualClock()) {
            site.pass(life.minusNanos(1));
            assertThat(read()).isNotEqualTo(Entry.ABSENT);
            site.pass(Duration.ofNanos(1));
            assertThat(read()).isEqualTo(Entry.ABSENT);
            return;
        }
        long left = Duration.ofMillis(millisLeftInRedis()).toNanos();
        assertThat(life.toNanos() - left).isBetween(-rounding(), now() - span.start() + rounding());
    }

    private long millisLeftInRedis() {
        List<Long> found = new ArrayList<>();
        for (RedisServer server : backend.primaries()) {
            for (String key : server.commands().keys(site.namespace() + "*")) {
                found.add(server.commands().pttl(key));
            }
        }
        assertThat(found).hasSize(1);
        return found.get(0);
    }
}
