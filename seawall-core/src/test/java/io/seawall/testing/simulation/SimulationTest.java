package io.seawall.testing.simulation;

import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.spi.Caller;
import io.seawall.spi.StoreClient;
import io.seawall.testing.history.Allowance;
import io.seawall.testing.history.Report;
import io.seawall.testing.history.Violation.Guarantee;
import io.seawall.testing.simulation.Simulation.Defect;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class SimulationTest {

    @Test
    void theEngineKeepsItsGuaranteesUnderFaults() {
        Report report = Simulation.check(1, 100, Defect.NONE);

        report.assertClean();
        assertThat(report.faults()).isGreaterThan(200);
        assertThat(report.strictReads()).isGreaterThan(report.reads() * 9 / 10);
        assertThat(List.of(
                        Allowance.COPY_LAG,
                        Allowance.OUTAGE_LOAD,
                        Allowance.DEFERRED_CHANGE,
                        Allowance.SOFT_TIMEOUT,
                        Allowance.REFUSED_EARLY))
                .allMatch(allowance -> report.readsAllowed(allowance) > 0);
    }

    @Test
    void twoVersionsThatCannotReadEachOthersValuesKeepAllButOneLoad() {
        Report report = Simulation.checkRollingDeploys(1, 40);

        report.assertClean();
        assertThat(report.strictReads()).isGreaterThan(report.reads() * 8 / 10);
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
        firstToBreak(Guarantee.BOUNDED_LAG, BrokenStores::withoutDeferral);
    }

    @Test
    void withoutTheJournalAFailoverBringsAnOldValueBack() {
        firstToBreak(Guarantee.NO_WAY_BACK, BrokenStores::withoutResending);
    }

    @Test
    void withoutTheLeaseLoadsOverlap() {
        firstToBreak(Guarantee.ONE_LOAD, BrokenStores::withoutLease);
    }

    @Test
    void withoutTheTakeoverAHungLoadHoldsCallersUp() {
        firstToBreak(Guarantee.TAKEOVER, BrokenStores::withoutTakeover);
    }

    @Test
    void ifEveryWaiterMayTakeOverLoadsOverlap() {
        firstToBreak(Guarantee.ONE_LOAD, BrokenStores::withTakeoverOfAnyLease);
    }

    @Test
    void ifTheEngineCannotSeeConnectionsThePoolDeadlocks() {
        firstToBreak(Guarantee.NO_DEADLOCK, new Defect(identity(), real -> new Caller() {
            @Override
            public boolean hasWritten() {
                return real.hasWritten();
            }

            @Override
            public boolean loadedUncommitted() {
                return real.loadedUncommitted();
            }
        }));
    }

    @Test
    void ifTheEngineCannotSeeWritesOthersGetUncommittedRows() {
        firstToBreak(Guarantee.PRIVATE_RESULT, new Defect(identity(), real -> new Caller() {
            @Override
            public List<Pool> connections() {
                return real.connections();
            }
        }));
    }

    private static Report firstToBreak(Guarantee guarantee, UnaryOperator<StoreClient> brokenStore) {
        return firstToBreak(guarantee, new Defect(brokenStore, identity()));
    }

    private static Report firstToBreak(Guarantee guarantee, Defect defect) {
        for (long seed = 1; seed <= 500; seed++) {
            Report report = Simulation.check(seed, 1, defect);
            if (report.broken().contains(guarantee)) {
                return report;
            }
        }
        throw new AssertionError("No schedule broke " + guarantee);
    }

    private static List<String> transcriptOf(long seed) {
        return Simulation.run(seed, Defect.NONE).events().stream()
                .map(event -> event.start() + " " + event.end() + " " + event.describe())
                .toList();
    }
}
