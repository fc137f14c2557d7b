package io.seawall.testing.simulation;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.spi.StoreClient;
import io.seawall.testing.history.Allowance;
import io.seawall.testing.history.Report;
import io.seawall.testing.history.Violation.Promise;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class SimulationTest {

    @Test
    void theEngineKeepsItsPromisesUnderFaults() {
        Report report = Simulation.check(1, 100, identity());

        report.assertClean();
        assertThat(report.faults()).isGreaterThan(200);
        assertThat(report.strictReads()).isGreaterThan(report.reads() * 9 / 10);
        assertThat(List.of(Allowance.COPY_LAG, Allowance.OUTAGE_LOAD, Allowance.DEFERRED_CHANGE))
                .allMatch(allowance -> report.readsAllowed(allowance) > 0);
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(transcriptOf(seed)).isEqualTo(transcriptOf(seed));
        }
        assertThat(transcriptOf(1)).isNotEqualTo(transcriptOf(2));
    }

    @Test
    void withoutTheFenceAnOldValueReturns() {
        Report report = firstToBreak(Promise.NO_WAY_BACK, Sabotage::withoutFence);

        assertThatThrownBy(report::assertClean)
                .hasMessageFindingMatch("(?s)Seed \\d+ breaks NO_WAY_BACK.* loads key.* is committed.* reads ");
    }

    @Test
    void withoutTheFlightRuleAnOldValueReturns() {
        firstToBreak(Promise.NO_WAY_BACK, Sabotage::withoutFlightRule);
    }

    @Test
    void withoutTheJournalAFailedChangeIsLost() {
        firstToBreak(Promise.NO_WAY_BACK, Sabotage::withoutDeferral);
    }

    @Test
    void withoutTheJournalAFailoverBringsAnOldValueBack() {
        firstToBreak(Promise.NO_WAY_BACK, Sabotage::withoutResending);
    }

    @Test
    void withoutTheLeaseLoadsOverlap() {
        firstToBreak(Promise.ONE_LOAD, Sabotage::withoutLease);
    }

    private static Report firstToBreak(Promise promise, UnaryOperator<StoreClient> sabotage) {
        for (long seed = 1; seed <= 500; seed++) {
            Report report = Simulation.check(seed, 1, sabotage);
            if (report.broken().contains(promise)) {
                return report;
            }
        }
        throw new AssertionError("No schedule broke " + promise);
    }

    private static List<String> transcriptOf(long seed) {
        return Simulation.run(seed, identity()).events().stream()
                .map(event -> event.start() + " " + event.end() + " " + event.describe())
                .toList();
    }
}
