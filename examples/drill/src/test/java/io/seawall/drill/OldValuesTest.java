package io.seawall.drill;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OldValuesTest {
    private final OldValues old = new OldValues();

    @Test
    void aReadThatOverlapsAChangeMayGetEitherVersion() {
        old.changeReturned(100);
        old.readReturned(99, 0);
        old.readReturned(99, 1);
        old.readReturned(101, 1);
        assertThat(old.count()).isZero();
    }

    @Test
    void lagRunsFromTheChangeThatEndedTheVersion() {
        old.changeReturned(100);
        old.changeReturned(200);
        old.readReturned(230, 0);
        old.readReturned(240, 1);
        assertThat(old.count()).isEqualTo(2);
        assertThat(old.worstLag()).hasNanos(130);
    }
}
