package io.seawall.testing.simulation;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.spi.StoreClient;
import io.seawall.testing.history.Allowance;
import io.seawall.testing.history.Report;
import io.seawall.testing.history.Violation.Guarantee;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class SimulationTest {

    @Test
    void theEngineKeepsItsGuaranteesUnderFaults() {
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
        Report report = firstToBreak(Guarantee.NO_WAY_BACK, BrokenStores::withoutFence);

        assertThatThrownBy(report::assertClean)
                .hasMessageFindingMatch("(?s)Seed \\d+ breaks NO_WAY_BACK.* loads key.* is committed.* reads ");
    }

    @Test
    void withoutTheFlightRuleAnOldValueReturns() {
        firstToBreak(Guarantee.NO_WAY_BACK, BrokenStores::withoutFlightRule);
    }

    @Test
    void withoutTheJournalAFailedChangeIsLost() {
        firstToBreak(Guarantee.NO_WAY_BACK, BrokenStores::withoutDeferral);
    }

    @Test
    void withoutTheJournalAFailoverBringsAnOldValueBack() {
        firstToBreak(Guarantee.NO_WAY_BACK, BrokenStores::withoutResending);
    }

    @Test
    void withoutTheLeaseLoadsOverlap() {
        firstToBreak(Guarantee.ONE_LOAD, BrokenStores::withoutLease);
    }

    private static Report firstToBreak(Guarantee guarantee, UnaryOperator<StoreClient> brokenStore) {
        for (long seed = 1; seed <= 500; seed++) {
            Report report = Simulation.check(seed, 1, brokenStore);
            if (report.broken().contains(guarantee)) {
                return report;
            }
        }
        throw new AssertionError("No schedule broke " + guarantee);
    }

    private static List<String> transcriptOf(long seed) {
        return Simulation.run(seed, identity()).events().stream()
                .map(event -> event.start() + " " + event.end() + " " + event.describe())
                .toList();
    }
}
