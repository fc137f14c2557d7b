package io.seawall.internal.copy;

import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The time of the last change that this node knows of, by a hash of the key or the tag; zero for none. A copy remembers
 * its key's time from before the command that confirmed it, and becomes invalid when that time changes. So a late reply
 * cannot undo a change. If two texts share a slot, the only cost is an extra read.
 */
public final class ChangeTimes {
    private static final int SLOT_BITS = 13;

    private final AtomicLongArray times = new AtomicLongArray(1 << SLOT_BITS);
    private volatile long ofAll;

    /** Written last, so whoever sees it move also sees the change. */
    private volatile long latest;

    static int slotOf(String text) {
        return (text.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    }

    long last(int slot) {
        return Math.max(times.get(slot), ofAll);
    }

    /** Returns the time of the last change of all. Every later one has a later time, even if the clock has not moved. */
    long latest() {
        return latest;
    }

    /** Returns whether one of these has a change with a later time than this. */
    boolean anyChangedAfter(List<String> texts, long time) {
        return latest > time && texts.stream().anyMatch(text -> last(slotOf(text)) > time);
    }

    public synchronized void record(String text, long now) {
        record(slotOf(text), now);
    }

    /**
     * Records a change, and returns a snapshot that includes it. After any other change since the given snapshot, the
     * result is still out of date.
     */
    synchronized ChangeSnapshot recordOver(ChangeSnapshot snapshot, long now) {
        boolean upToDate = last(snapshot.slot()) == snapshot.lastChange();
        record(snapshot.slot(), now);
        return upToDate
                ? new ChangeSnapshot(snapshot.time(), snapshot.slot(), latest, snapshot.lastTagChange())
                : snapshot;
    }

    public synchronized void recordForAll(long now) {
        long time = Math.max(latest + 1, now);
        ofAll = time;
        latest = time;
    }

    private void record(int slot, long now) {
        long time = Math.max(latest + 1, now);
        times.set(slot, time);
        latest = time;
    }
}
