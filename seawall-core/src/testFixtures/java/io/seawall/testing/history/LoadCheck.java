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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks "one load" and "bounded loads": each load against those that were running when it began. */
final class LoadCheck {
    private static final long FIRST_RENEWAL = Lease.TERM.toNanos() / 3;
    private static final long SHORTEST_OVERDUE = Duration.ofSeconds(1).toNanos();
    private static final long SHORTEST_SHORT_WAIT = Duration.ofMillis(25).toNanos();
    private static final long LONGEST_PAUSE = Lease.LONGEST_PAUSE.toNanos();
    private static final long LONGEST_READ = Duration.ofMinutes(1).toNanos();

    private final Timeline timeline;

    /** The loads that may have been taken over. Nobody waits for them any more. */
    private final Set<Load> replaced = new HashSet<>();

    /** Of each load that can only be a takeover, how many in a row there have been. */
    private final Map<Load, Integer> takeovers = new HashMap<>();

    LoadCheck(Timeline timeline) {
        this.timeline = timeline;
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
            List<Load> unexcused = unexcusedAmong(sameKey, load);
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
            List<Load> counted = running.stream()
                    .filter(other -> other.node() == load.node() && !mayPassLimit(other))
                    .toList();
            // A permit may have been taken under an earlier cap.
            if (counted.contains(load)
                    && counted.size()
                            > timeline.most(load.node(), load.readStart(), load.start(), CacheSettings::maxLoads)) {
                violations.accept(timeline.violation(
                        Guarantee.BOUNDED_LOADS, "a node ran more loads than max-loads", load.node(), counted));
            }
        }
        return excused;
    }

    private List<Load> unexcusedAmong(List<Load> running, Load load) {
        List<Load> unexcused = new ArrayList<>();
        for (Load earlier : running) {
            if (replaced.contains(earlier)) {
                continue;
            }
            boolean otherReason = mayOverlap(earlier, load);
            if (mayBeOverdue(earlier, load)) {
                replaced.add(earlier);
                if (!otherReason) {
                    takeovers.put(load, takeovers.getOrDefault(earlier, 0) + 1);
                }
            } else if (running.stream().anyMatch(hung -> mayBeGivenUpWith(hung, earlier, load))) {
                replaced.add(earlier);
            } else if (!otherReason) {
                unexcused.add(earlier);
            }
        }
        return unexcused;
    }

    /** A node that takes a lease over also stops waiting for its own loads beside the hung one. */
    private boolean mayBeGivenUpWith(Load hung, Load beside, Load takeover) {
        return beside.node() == takeover.node()
                && hung.start() < beside.start()
                && mayRunBeside(beside, hung)
                && mayBeOverdue(hung, takeover);
    }

    private boolean mayOverlap(Load first, Load second) {
        // Two loads may reach their threads in the other order than they were started in.
        boolean eitherOrder = second.start() - first.start() < timeline.step;
        if (mayBeAlone(first)
                || mayBeAlone(second)
                || mayRunBeside(second, first)
                || mayBeReplacedByHolder(first, second.start())
                || (eitherOrder && mayBeReplacedByHolder(second, second.start()))
                || (eitherOrder && mayRunBeside(first, second))) {
            return true;
        }
        if (first.node() == second.node()) {
            // Even in an outage a node merges its loads, until a renewal tells it that the lease has gone.
            // A failover can also bring back an older lease, which the node then takes for overdue.
            return (second.start() - first.start() + timeline.step >= FIRST_RENEWAL
                            && mayHaveLostLease(first, second.start()))
                    || timeline.faults.stream()
                            .anyMatch(fault ->
                                    fault.fault() == Fault.ROLLBACK && fault.overlaps(first.start(), second.start()));
        }
        return mayHaveLostLease(first, second.start()) || mayLackLease(first) || mayLackLease(second);
    }

    private boolean mayRunBeside(Load load, Load other) {
        return mayBeRescue(load) || mayHoldWhatItNeeds(load, other);
    }

    /** A caller with a connection takes the lease of a load on its own node that may be waiting for one. */
    private boolean mayBeReplacedByHolder(Load load, long by) {
        // That caller may then be answered by a put, and so never load.
        return mayLackConnection(load)
                && timeline.readsBegun(load.key(), load.start() - LONGEST_READ, by).stream()
                        .anyMatch(read -> read.node() == load.node()
                                && read.transaction() != Transaction.NONE
                                && read.transaction() != Transaction.HAS_WRITTEN
                                && read.end() + timeline.step >= load.start()
                                && mayBlockLoads(read.node(), read.start(), Math.min(read.end(), by)));
    }

    private boolean mayHaveLostLease(Load load, long by) {
        long granted = load.start() - timeline.step;
        return timeline.isDisturbed(load.node(), granted, by) || timeline.wasDeleted(load.key(), granted, by);
    }

    private boolean mayLackLease(Load load) {
        return timeline.isDisturbed(load.node(), load.readStart(), load.start())
                || timeline.settings(load.node(), load.start() - timeline.step, load.start())
                        .anyMatch(settings -> settings.strategy() == Strategy.PLAIN)
                || mayBeRescue(load)
                || othersAtStartOf(load).anyMatch(other -> mayHoldWhatItNeeds(load, other) || mayBeginInPause(other))
                // The lease may be one that a disturbed node has left behind.
                || (timeline.isAnyNodeDisturbed(load.start() - Lease.TERM.toNanos(), load.start())
                        && (mayBlockLoads(load) || followsPause(load, Lease.TERM.toNanos())));
    }

    private Stream<Load> othersAtStartOf(Load load) {
        return timeline.loadsOf(load.key(), load.start() - timeline.step, load.start() + timeline.step)
                .filter(other -> !other.equals(load));
    }

    /** A load is overdue after a second, or {@code max-wait} on a node with no history. Each takeover doubles that. */
    private boolean mayBeOverdue(Load first, Load second) {
        int node = second.node();
        long maxWait = timeline.shortestWait(node, first.start(), second.start());
        boolean hasHistory = timeline.loadsOn(node, 0, second.start()).anyMatch(load -> load.end() < second.start());
        long overdue = hasHistory ? Math.min(SHORTEST_OVERDUE, maxWait) : maxWait;
        return second.start() - first.start() + timeline.step >= overdue << takeovers.getOrDefault(first, 0)
                && timeline.settings(node, first.start(), second.start())
                        .anyMatch(settings -> settings.onTimeout() == CacheSettings.OnTimeout.LOAD);
    }

    /** A load that has a connection of the same pool needs nothing, but one in the background has none. */
    private boolean mayHoldWhatItNeeds(Load holder, Load other) {
        return mayBlockLoads(holder) && (other.node() != holder.node() || mayLackConnection(other));
    }

    private boolean mayLackConnection(Load load) {
        return load.transaction() == Transaction.NONE
                || timeline.settings(load.node(), load.readStart(), load.start())
                        .anyMatch(settings -> !settings.softTimeout().isZero()
                                || settings.reload() == CacheSettings.Reload.BACKGROUND);
    }

    /** Returns whether its caller held a connection of a pool that was exhausted, or unknown for a short wait. */
    private boolean mayBlockLoads(Load load) {
        return load.transaction() != Transaction.NONE && mayBlockLoads(load.node(), load.readStart(), load.start());
    }

    private boolean mayBlockLoads(int node, long from, long to) {
        return timeline.applicationOf(node).poolIsVisible()
                ? timeline.wasPoolFull(node, from, to)
                : to - from >= SHORTEST_SHORT_WAIT;
    }

    private boolean mayPassLimit(Load load) {
        return mayBlockLoads(load)
                || (load.transaction() != Transaction.NONE
                        && timeline.settings(load.node(), load.readStart(), load.start())
                                .anyMatch(CacheSettings::adaptsLoadLimit))
                || (load.transaction() == Transaction.HAS_WRITTEN && mayBeStalled(load));
    }

    /** A caller that may hold a row lock is let through if no load of its node has ended for a while. */
    private boolean mayBeStalled(Load load) {
        long stall = Math.min(SHORTEST_OVERDUE, timeline.shortestWait(load.node(), load.readStart(), load.start()) / 2);
        long from = load.start() - stall + timeline.step;
        return timeline.loadsOn(load.node(), from, load.start())
                .noneMatch(other -> other.end() < load.start() - timeline.step);
    }

    /** Returns whether it may have run for its own caller alone, with nobody waiting for it. */
    private boolean mayBeAlone(Load load) {
        return load.transaction() == Transaction.HAS_WRITTEN
                || mayHaveOldSnapshot(load, load.start(), change -> !change.isOfTag())
                || mayFollowOldSnapshot(load)
                || mayFollowVeto(load);
    }

    /** A change that is resent counts as a new one. */
    private boolean mayHaveOldSnapshot(Load load, long by, Predicate<Change> counts) {
        long from = load.snapshotAt() - timeline.step;
        return load.snapshot()
                && (timeline.isAnyNodeDisturbed(from, by)
                        || timeline.changesBegun(load.key(), from - LONGEST_READ, by).stream()
                                .anyMatch(change -> counts.test(change) && timeline.deliveredBy(change) >= from));
    }

    /** When a result's tags show that its snapshot was old, the transactions that waited for it load side by side. */
    private boolean mayFollowOldSnapshot(Load load) {
        return load.transaction() != Transaction.NONE
                && timeline.loadsOf(load.key(), load.readStart() - timeline.recovery, load.start())
                        .filter(earlier -> earlier.node() == load.node() && earlier.end() < load.start())
                        .filter(earlier -> releaseOf(earlier) + timeline.step >= load.readStart())
                        .anyMatch(earlier -> mayHaveOldSnapshot(
                                earlier,
                                earlier.end() + timeline.step,
                                change -> change.isOfTag() && change.covers(earlier)));
    }

    /** After a veto on a node, its callers load side by side until a load there gives a value that can be shared. */
    private boolean mayFollowVeto(Load load) {
        List<Load> earlier = timeline.loadsOf(load.key(), 0, load.start() + timeline.step)
                .filter(other -> other.node() == load.node() && !other.equals(load))
                .toList();
        long lastVeto = earlier.stream()
                .filter(other -> other.ending() == Ending.VETOED && other.isPrivate() && other.end() <= load.start())
                .mapToLong(Load::end)
                .max()
                .orElse(Long.MIN_VALUE);
        return lastVeto != Long.MIN_VALUE
                && earlier.stream().anyMatch(other -> other.end() + timeline.step >= load.readStart())
                && earlier.stream()
                        .noneMatch(shared -> shared.ending() == Ending.RETURNED
                                && !shared.isPrivate()
                                && !shared.snapshot()
                                && shared.start() > lastVeto
                                && shared.end() + timeline.step < load.readStart()
                                && earlier.stream()
                                        .noneMatch(other -> !other.equals(shared)
                                                && other.overlaps(
                                                        shared.readStart() - timeline.step,
                                                        shared.start() + timeline.step)));
    }

    /** A veto or a failure pauses the lease. Nobody waits for a load that begins in that pause. */
    private boolean mayBeginInPause(Load load) {
        return followsPause(load, 0);
    }

    private boolean followsPause(Load load, long extra) {
        return timeline.loadsOf(load.key(), load.start() - LONGEST_READ, load.start())
                .filter(earlier -> earlier.ending() != Ending.RETURNED && earlier.end() < load.start())
                .anyMatch(earlier -> load.start() < releaseOf(earlier) + LONGEST_PAUSE + 2 * timeline.step + extra);
    }

    private long releaseOf(Load load) {
        return timeline.isDisturbed(load.node(), load.end(), load.end() + timeline.step)
                ? timeline.recoveredAfter(load.node(), load.end())
                : load.end();
    }

    /** Returns whether a caller on the load's node had waited {@code max-wait} when it began. */
    private boolean mayBeRescue(Load load) {
        long from = load.start() - LONGEST_READ;
        long latest = load.start() + timeline.step - timeline.shortestWait(load.node(), from, load.start());
        return timeline.readsBegun(load.key(), from, latest).stream()
                .anyMatch(read -> read.node() == load.node()
                        && mayWaitUntil(read) + timeline.step > load.start()
                        && load.start() + timeline.step - read.start()
                                >= timeline.shortestWait(load.node(), read.start(), load.start()));
    }

    /** After {@code soft-timeout} one read goes on waiting without its caller, so that the value gets loaded. */
    private long mayWaitUntil(Event.Read read) {
        return Row.FALLBACK.equals(read.row())
                ? Math.max(
                        read.end(),
                        read.start()
                                + 2
                                        * timeline.most(
                                                read.node(),
                                                read.start(),
                                                read.end(),
                                                settings -> settings.maxWait().toNanos()))
                : read.end();
    }
}
