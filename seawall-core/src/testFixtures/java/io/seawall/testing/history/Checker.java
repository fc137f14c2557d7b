package io.seawall.testing.history;

import io.seawall.Delivery;
import io.seawall.testing.history.Event.Change;
import io.seawall.testing.history.Event.Read;
import io.seawall.testing.history.Violation.Guarantee;
import java.util.List;

/** Checks a history against the guarantees and their stated limits. */
public final class Checker {
    private Checker() {}

    /** Checks a history whose faults are over, and whose calls and loads have had their time to end. */
    public static Report check(long seed, History history, Tolerance tolerance) {
        Timeline timeline = new Timeline(history.events(), tolerance);
        Report report = new Report();
        history.unfinished()
                .forEach((start, what) -> report.violated(
                        seed,
                        new Violation(
                                Guarantee.EVERY_CALL_ENDS, what + ", from " + start / 1e6 + " ms on", List.of())));
        for (Read read : timeline.reads) {
            Verdict verdict = new ReadCheck(timeline, read).verdict();
            if (verdict.violation != null) {
                report.violated(seed, verdict.violation);
            } else if (verdict.allowances.isEmpty()) {
                report.strictReads++;
            } else {
                verdict.allowances.forEach(allowance -> report.allowances.merge(allowance, 1L, Long::sum));
            }
        }
        for (Change change : timeline.changes) {
            if (change.delivery() == null) {
                report.violated(
                        seed,
                        timeline.violation(Guarantee.NO_FAILED_CALL, "a change threw", change.node(), List.of(change)));
            } else if (change.delivery() == Delivery.DEFERRED) {
                report.deferredChanges++;
            }
        }
        report.overlappingLoads = new LoadCheck(timeline).check(violation -> report.violated(seed, violation));
        new WaitCheck(timeline, violation -> report.violated(seed, violation)).check();
        report.reads = timeline.reads.size();
        report.deniedReads = timeline.denials;
        report.changes = timeline.changes.size();
        report.tagChanges = timeline.changes.stream().filter(Change::isOfTag).count();
        report.clears = timeline.changes.stream()
                        .filter(change -> change.key() == Event.ALL)
                        .count()
                - report.tagChanges;
        report.loads = timeline.loads.size();
        report.switches = timeline.switches.size();
        report.faults = timeline.faults.size();
        return report;
    }
}
