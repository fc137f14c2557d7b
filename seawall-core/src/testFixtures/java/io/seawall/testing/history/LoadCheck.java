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
    private static final long SHORTEST_OVERDUE = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_PAUSE = Lease.LONGEST_PAUSE.toNanos();
    private static final long LONGEST_READ = Duration.ofMinutes(1).toNanos();

    private final Timeline timeline;
    private final List<Load> unstored;

    LoadCheck(Timeline timeline) {
        this.timeline = timeline;
        this.unstored = timeline.loads.stream()
                .filter(load -> load.ending() != Ending.RETURNED)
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
        if (first.snapshot()
                || second.snapshot()
                || mayBeRescue(second)
                || mayBeTakeover(first, second)
                || mayBePersonal(first)
                || mayBePersonal(second)) {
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
                || unstored.stream().anyMatch(earlier -> earlier.key() == load.key() && mayPause(earlier, load))
                || mayBeRescue(load);
    }

    /** A lease that has been held for a second, or for {@code max-wait}, may be taken over. */
    private boolean mayBeTakeover(Load first, Load second) {
        long overdue =
                Math.min(SHORTEST_OVERDUE, timeline.shortestWait(second.node(), first.readStart(), second.start()));
        return second.start() - first.start() + timeline.step >= overdue;
    }

    /** After a veto on a node, its callers load side by side until a load there gives a value that can be shared. */
    private boolean mayBePersonal(Load load) {
        return unstored.stream()
                .anyMatch(veto -> veto.ending() == Ending.VETOED
                        && veto.key() == load.key()
                        && veto.node() == load.node()
                        && veto.end() <= load.start() + timeline.step
                        && timeline.loads.stream()
                                .noneMatch(later -> later.key() == load.key()
                                        && later.node() == load.node()
                                        && later.ending() == Ending.RETURNED
                                        && !later.snapshot()
                                        && later.readStart() > veto.end() + timeline.step
                                        && later.end() + timeline.step < load.readStart()
                                        && ranAlone(later)));
    }

    private boolean ranAlone(Load load) {
        return timeline.loads.stream()
                .noneMatch(other -> !other.equals(load)
                        && other.key() == load.key()
                        && other.node() == load.node()
                        && other.overlaps(load.readStart(), load.end()));
    }

    /** A veto or a failure pauses the lease. Nodes wait neither for the pause, nor for a lease that was taken during it. */
    private boolean mayPause(Load unshared, Load load) {
        long released = timeline.isDisturbed(unshared.node(), unshared.end(), unshared.end() + timeline.step)
                ? timeline.recoveredAfter(unshared.node(), unshared.end())
                : unshared.end();
        return unshared.end() < load.start() && load.readStart() < released + LONGEST_PAUSE + 2 * timeline.step;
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
