package io.seawall.testing.history;

import io.seawall.CacheSettings;
import io.seawall.OverloadedException;
import io.seawall.WaitTimeoutException;
import io.seawall.spi.Lease;
import io.seawall.testing.history.Event.Ending;
import io.seawall.testing.history.Event.Load;
import io.seawall.testing.history.Event.Read;
import io.seawall.testing.history.Event.Source;
import io.seawall.testing.history.Violation.Guarantee;
import java.util.List;

/** Checks one read: that its value was committed, is new enough and has not expired, or that it had cause to fail. */
record ReadCheck(Timeline timeline, Read read) {

    Verdict verdict() {
        if (read.failure() != null) {
            return ofFailure(read.failure());
        }
        Row row = read.row();
        if (row == null) {
            return ofNone();
        }
        Source source = timeline.source(row.source());
        return source != null
                        && row.equals(VersionedDatabase.rowOf(read.key(), source.version(), source.id()))
                        && canGive(source)
                ? ofValueFrom(source)
                : rejected(Guarantee.COMMITTED_VALUE, "a read got a value that no load or put had made for its key");
    }

    /** Null does not say where it came from, so any source that would pass will do. */
    private Verdict ofNone() {
        Verdict latest = null;
        for (Source source : timeline.deletionsBefore(read)) {
            if (canGive(source)) {
                Verdict verdict = ofValueFrom(source);
                if (verdict.violation == null) {
                    return verdict;
                }
                latest = latest == null ? verdict : latest;
            }
        }
        return latest != null ? latest : rejected(Guarantee.COMMITTED_VALUE, "a read found no row, and there was one");
    }

    private boolean canGive(Source source) {
        if (source.key() != read.key()) {
            return false;
        }
        return source instanceof Load load
                ? load.end() < read.end()
                        && (load.ending() == Ending.RETURNED
                                || (load.ending() == Ending.VETOED && load.node() == read.node()))
                : source.start() < read.end();
    }

    private Verdict ofValueFrom(Source source) {
        Verdict verdict = new Verdict();
        new Staleness(timeline, read, source).check(verdict);
        long stored = source.end() + timeline.step;
        long ttl = timeline.most(
                source.node(),
                source.start(),
                stored,
                settings -> settings.ttl().toNanos());
        if (read.start() < stored + ttl) {
            return verdict;
        }
        long stale = timeline.most(read.node(), read.start(), read.end(), this::maxStale);
        if (read.start() < stored + ttl + stale) {
            return verdict.allow(Allowance.MAX_STALE);
        }
        if (timeline.isDisturbed(source.node(), source.end(), stored)) {
            long latest = timeline.recoveredAfter(source.node(), stored);
            if (read.start() < latest + ttl + stale) {
                return verdict.allow(Allowance.LATE_FILL);
            }
        }
        return verdict.reject(timeline.violation(
                Guarantee.NO_EXPIRED_VALUE, "a read got a value past its life", read.node(), List.of(source, read)));
    }

    private long maxStale(CacheSettings settings) {
        return Math.max(
                settings.maxStale().toNanos(),
                read.hot() ? settings.hot().maxStale().toNanos() : 0);
    }

    private Verdict ofFailure(Throwable failure) {
        if (failure instanceof LoaderFailure thrown
                && timeline.source(thrown.load) instanceof Load load
                && load.node() == read.node()
                && load.key() == read.key()
                && read.start() < load.end() + timeline.step) {
            return new Verdict().allow(Allowance.LOADER_FAILED);
        }
        if ((failure instanceof WaitTimeoutException || failure instanceof OverloadedException)
                && waitedWithCause(failure)) {
            return new Verdict().allow(Allowance.WAITED_TOO_LONG);
        }
        return rejected(Guarantee.NO_FAILED_CALL, "a read failed without cause");
    }

    /** What held the read up must have lasted until its wait was over. */
    private boolean waitedWithCause(Throwable failure) {
        long due = read.start() + timeline.shortestWait(read.node(), read.start(), read.end()) - timeline.step;
        return read.end() >= due
                && (isAtCap(read.node(), due)
                        || (failure instanceof WaitTimeoutException && (isLoading(due) || mayBeLeased(due))));
    }

    private boolean isAtCap(int node, long due) {
        long cap = -timeline.most(node, read.start(), read.end(), settings -> -settings.maxLoads());
        return timeline.loads.stream()
                        .filter(load -> load.node() == node && load.overlaps(due - timeline.step, read.end()))
                        .count()
                >= cap;
    }

    /** A load that fails keeps its lease for the pause before the next. */
    private boolean isLoading(long due) {
        return timeline.loads.stream()
                .filter(load -> load.key() == read.key())
                .anyMatch(load -> load.overlaps(
                        due - timeline.step - (load.ending() == Ending.FAILED ? Lease.LONGEST_PAUSE.toNanos() : 0),
                        read.end() + timeline.step));
    }

    /** A lease has no load while its holder waits for a permit, or when a fault has kept it from being used or ended. */
    private boolean mayBeLeased(long due) {
        long granted = due - Lease.TERM.toNanos();
        return timeline.readsBegun(read.key(), 0, read.end()).stream()
                .filter(other -> other.end() >= granted - timeline.recovery)
                .map(Read::node)
                .distinct()
                .anyMatch(node -> timeline.isDisturbed(node, granted, read.end()) || isAtCap(node, due));
    }

    private Verdict rejected(Guarantee guarantee, String detail) {
        return new Verdict().reject(timeline.violation(guarantee, detail, read.node(), List.of(read)));
    }
}
