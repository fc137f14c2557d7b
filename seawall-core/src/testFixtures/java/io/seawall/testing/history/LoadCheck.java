package io.seawall.testing.history;

import io.seawall.CacheSettings;
import io.seawall.Strategy;
import io.seawall.spi.Lease;
import io.seawall.testing.history.Event.Change;
import io.seawall.testing.history.Event.Ending;
import io.seawall.testing.history.Event.Load;
import io.seawall.testing.history.Violation.Guarantee;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Checks "one load" and "bounded loads": each load against those that were running when it began. */
final class LoadCheck {
    private static final long FIRST_RENEWAL = Lease.TERM.toNanos() / 3;
    private static final long WAIVER = Lease.LONGEST_PAUSE.toNanos();
    private static final long LONGEST_READ = Duration.ofMinutes(1).toNanos();

    private final Timeline timeline;
    private final List<Load> vetoed;

    LoadCheck(Timeline timeline) {
        this.timeline = timeline;
        this.vetoed = timeline.loads.stream()
                .filter(load -> load.ending() == Ending.VETOED)
                .toList();
    }

    /** Returns how many loads began during another of their key with an excuse. */
    long check(Consumer<Violation> violations) {
        long excused = 0;
        List<Load> running = new ArrayList<>();
        for (Load load : timeline.loads) {
            running.removeIf(earlier -> earlier.end() < load.start());
            List<Load> sameKey = running.stream()
                    .filter(earlier -> earlier.key() == load.key())
                    .toList();
            List<Load> unexcused = sameKey.stream()
                    .filter(earlier -> !mayOverlap(earlier, load))
                    .toList();
            if (!unexcused.isEmpty()) {
                violations.accept(timeline.violation(
                        Guarantee.ONE_LOAD,
                        "two loads of a key ran at once",
                        load.node(),
                        List.of(unexcused.get(0), load)));
            } else if (!sameKey.isEmpty()) {
                excused++;
            }
            running.add(load);
            List<Load> onNode = running.stream()
                    .filter(other -> other.node() == load.node())
                    .toList();
            // A permit may have been taken under an earlier cap.
            if (onNode.size() > timeline.most(load.node(), load.readStart(), load.start(), CacheSettings::maxLoads)) {
                violations.accept(timeline.violation(
                        Guarantee.BOUNDED_LOADS, "a node ran more loads than max-loads", load.node(), onNode));
            }
        }
        return excused;
    }

    private boolean mayOverlap(Load first, Load second) {
        if (first.snapshot() || second.snapshot() || mayBeRescue(second)) {
            return true;
        }
        if (first.node() == second.node()) {
            // Even in an outage a node merges its loads, until a renewal tells it that the lease has gone.
            return second.start() - first.start() + timeline.step >= FIRST_RENEWAL
                    && mayHaveLostLease(first, second.start());
        }
        return mayHaveLostLease(first, second.start()) || mayLackLease(first) || mayLackLease(second);
    }

    private boolean mayHaveLostLease(Load load, long by) {
        long granted = load.start() - timeline.step;
        return timeline.isDisturbed(load.node(), granted, by)
                || timeline.wasDeleted(load.key(), granted, by)
                || timeline.clearsBegun(granted - LONGEST_READ, by).stream()
                        .anyMatch(clear -> mayRunIn(clear, granted, by));
    }

    /** A clear runs again if it was deferred, or if the store may have lost it. */
    private boolean mayRunIn(Change clear, long from, long to) {
        return timeline.deliveredBy(clear) >= from || timeline.isDisturbed(clear.node(), from, to);
    }

    private boolean mayLackLease(Load load) {
        return timeline.isDisturbed(load.node(), load.readStart(), load.start())
                || timeline.settings(load.node(), load.start() - timeline.step, load.start())
                        .anyMatch(settings -> settings.strategy() == Strategy.PLAIN)
                || vetoed.stream().anyMatch(veto -> veto.key() == load.key() && mayWaive(veto, load))
                || mayBeRescue(load);
    }

    private boolean mayWaive(Load veto, Load load) {
        long released = timeline.isDisturbed(veto.node(), veto.end(), veto.end() + timeline.step)
                ? timeline.recoveredAfter(veto.node(), veto.end())
                : veto.end();
        return veto.end() < load.start() && load.readStart() < released + WAIVER + 2 * timeline.step;
    }

    /** Returns whether a caller on the load's node had waited {@code max-wait} when it began. */
    private boolean mayBeRescue(Load load) {
        long from = load.start() - LONGEST_READ;
        long latest = load.start() + timeline.step - timeline.shortestWait(load.node(), from, load.start());
        return timeline.readsBegun(load.key(), from, latest).stream()
                .anyMatch(read -> read.node() == load.node()
                        && read.end() + timeline.step > load.start()
                        && load.start() + timeline.step - read.start()
                                >= timeline.shortestWait(load.node(), read.start(), load.start()));
    }
}
