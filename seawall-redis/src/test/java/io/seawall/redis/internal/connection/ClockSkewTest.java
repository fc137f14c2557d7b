package io.seawall.redis.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockSkewTest {
    private static final long NOW = 1_000_000_000;

    @Test
    void clocksThatCannotBeToldApartCountAsEqual() {
        assertThat(clockAt(5_000_000).on(clockAt(5_000_100), 4_000_000)).isEqualTo(4_000_000);
    }

    @Test
    void aTimeOnAClockThatIsAheadOrBehindIsNeverTakenAsEarlierThanItWas() {
        assertThat(clockAt(5_000_000).on(clockAt(8_000_000), 4_000_000)).isBetween(7_000_000L, 7_000_500L);
        assertThat(clockAt(8_000_000).on(clockAt(5_000_000), 7_000_000)).isBetween(4_000_000L, 4_000_500L);
    }

    /** Returns a clock that was read with a round trip of 200 microseconds. */
    private static ServerClock clockAt(long micros) {
        return new ServerClock(() -> NOW, NOW - 200_000, micros);
    }
}
