package io.seawall.testing.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Delivery;
import io.seawall.OverloadedException;
import io.seawall.Seawall;
import io.seawall.WaitTimeoutException;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.history.Violation.Guarantee;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hand-written histories on both sides of each limit. Times are milliseconds, and node 0 is the writer. */
class CheckerTest {
    private static final long MS = 1_000_000;
    private static final Row OLD = new Row(1, 0, 10);

    private final History history = new History(() -> 0);

    @BeforeEach
    void loadTheOldRowOnNodeOne() {
        try (Seawall seawall = new NodeBuilder()
                .scheduler(new ManualScheduler())
                .settings(Map.of("defaults.ttl", "1m", "defaults.max-loads", "2"))
                .build()) {
            for (int node = 0; node < 3; node++) {
                history.add(new Event.Switch(
                        0,
                        0,
                        node,
                        seawall.cache("rows", Integer.class, Row.class).build().settings(),
                        ""));
            }
        }
        load(10, 20, 1, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "0, true, 109,",
        "0, true, 111, NO_WAY_BACK",
        "2, false, 111, BOUNDED_LAG",
        "2, true, 1109,",
        "2, true, 1111, BOUNDED_LAG"
    })
    void aDeliveredChangeCountsAtOnceUnlessAnotherNodeHasACopy(int node, boolean hot, long at, Guarantee broken) {
        change(Delivery.DELIVERED);
        read(at, node, hot, OLD);
        assertBreaks(broken);
    }

    @ParameterizedTest
    @CsvSource({"0, 111, NO_WAY_BACK", "2, 5999,", "2, 6001, BOUNDED_LAG"})
    void aDeferredChangeCountsElsewhereOnceItsNodeHasRecovered(int node, long at, Guarantee broken) {
        history.add(new Event.Window(50 * MS, 5_000 * MS, Fault.UNREACHABLE, 0, 0, ""));
        change(Delivery.DEFERRED);
        read(at, node, false, OLD);
        assertBreaks(broken);
    }

    @ParameterizedTest
    @CsvSource({
        "50, 0, 2500, NO_WAY_BACK",
        "50, 2, 1500, BOUNDED_LAG",
        "50, 2, 3999,",
        "50, 2, 4001, BOUNDED_LAG",
        "200, 2, 2500, BOUNDED_LAG"
    })
    void aFailoverExcusesOtherNodesUntilTheResend(long lostSince, int node, long at, Guarantee broken) {
        change(Delivery.DELIVERED);
        history.add(new Event.Window(2_000 * MS, 3_000 * MS, Fault.ROLLBACK, Event.ALL, lostSince * MS, ""));
        read(at, node, false, OLD);
        assertBreaks(broken);
    }

    @ParameterizedTest
    @CsvSource({"60000,", "60100, NO_EXPIRED_VALUE"})
    void aValueEndsWithItsTtl(long at, Guarantee broken) {
        read(at, 2, true, OLD);
        assertBreaks(broken);
    }

    @Test
    void aValueMustComeFromALoadOfItsKey() {
        load(30, 40, 1, 2);
        read(50, 2, false, new Row(1, 0, 30));
        assertBreaks(Guarantee.COMMITTED_VALUE);
    }

    @Test
    void noneMustComeFromADeletion() {
        read(50, 2, false, null);
        assertBreaks(Guarantee.COMMITTED_VALUE);
    }

    @ParameterizedTest
    @CsvSource({"10100, 11000,", "9000, 11000, NO_FAILED_CALL", "10100, 5000, NO_FAILED_CALL"})
    void aReadMayTimeOutOnlyAfterMaxWaitBehindALoad(long end, long loadEnd, Guarantee broken) {
        load(30, loadEnd, 1, 1);
        history.add(new Event.Read(50 * MS, end * MS, 2, 1, false, null, new WaitTimeoutException("")));
        assertBreaks(broken);
    }

    @ParameterizedTest
    @CsvSource({"11000,", "5000, NO_FAILED_CALL"})
    void aReadMayBeRefusedOnlyAtTheCap(long loadEnd, Guarantee broken) {
        load(30, 11_000, 2, 2);
        load(31, loadEnd, 2, 3);
        history.add(new Event.Read(50 * MS, 10_100 * MS, 2, 1, false, null, new OverloadedException("")));
        assertBreaks(broken);
    }

    @ParameterizedTest
    @CsvSource({"DELIVERED, 5000,", "DEFERRED, 1119,", "DEFERRED, 1121, BOUNDED_LAG"})
    void aRacingPutThatWasDeferredStandsOnlyUntilItIsResent(Delivery delivery, long at, Guarantee broken) {
        history.add(new Event.Change(80, 80 * MS, 120 * MS, 1, 1, 0, delivery));
        change(Delivery.DELIVERED);
        read(at, 2, false, new Row(1, 0, 80));
        assertBreaks(broken);
    }

    @ParameterizedTest
    @CsvSource({"5099,", "5101, BOUNDED_LAG"})
    void aFaultExcusesNothingOnceEveryNodeHasRecovered(long at, Guarantee broken) {
        history.add(new Event.Window(50 * MS, 5_000 * MS, Fault.UNREACHABLE, 0, 0, ""));
        history.add(new Event.Recovered(5_100 * MS));
        change(Delivery.DEFERRED);
        read(at, 2, false, OLD);
        assertBreaks(broken);
    }

    @Test
    void everyCallMustEnd() {
        history.begin("a read");
        assertBreaks(Guarantee.EVERY_CALL_ENDS);
    }

    @ParameterizedTest
    @CsvSource({"2, 2,", "2, 0, ONE_LOAD", "1, 1, ONE_LOAD"})
    void loadsOfAKeyOverlapOnlyAcrossNodesOfWhichOneIsCutOff(int node, int cutOff, Guarantee broken) {
        history.add(new Event.Window(MS, 50 * MS, Fault.UNREACHABLE, cutOff, 0, ""));
        load(15, 25, node, 1);
        assertBreaks(broken);
    }

    @ParameterizedTest
    @CsvSource({"21,", "19, BOUNDED_LOADS"})
    void aNodeStaysUnderMaxLoads(long third, Guarantee broken) {
        load(11, 30, 1, 2);
        load(third, 30, 1, 3);
        assertBreaks(broken);
    }

    private void load(long start, long end, int node, int key) {
        history.add(
                new Event.Load(start, start * MS, end * MS, node, key, 0, start * MS, false, Event.Ending.RETURNED));
    }

    private void change(Delivery delivery) {
        history.add(new Event.Commit(90 * MS, 1, 1));
        history.add(new Event.Change(0, 100 * MS, 110 * MS, 0, 1, 1, delivery));
    }

    private void read(long at, int node, boolean hot, Row row) {
        history.add(new Event.Read(at * MS, at * MS + 1, node, 1, hot, row, null));
    }

    private void assertBreaks(Guarantee guarantee) {
        Report report = Checker.check(0, history, new Tolerance(Duration.ofSeconds(1), Duration.ofMillis(10)));
        assertThat(report.broken()).as(report::toString).isEqualTo(guarantee == null ? Set.of() : Set.of(guarantee));
    }
}
