package io.seawall.internal.copy;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;

/**
 * The time of the last change that this node knows of, by a hash of the key or the tag; zero for none. A reply
 * becomes a copy only if its key's time has not moved since the command was sent. So a late reply
 * cannot undo a change. If two texts share a slot, the only cost is an extra read.
 *
 * <p>The slots are in pages that are made on their first change, since all of them together take 70 KB.
 */
public final class ChangeTimes {
    private static final int SLOT_BITS = 13;
    private static final int PAGE_BITS = 5;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;

    private static final VarHandle PAGE = MethodHandles.arrayElementVarHandle(long[][].class);
    private static final VarHandle TIME = MethodHandles.arrayElementVarHandle(long[].class);

    private final long[][] pages = new long[1 << (SLOT_BITS - PAGE_BITS)][];

    /** Raised before pages are dropped, and read after them, so a slot's time never goes back. */
    private volatile long ofAll;

    /** Written last, so whoever sees it move also sees the change. */
    private volatile long latest;

    static int slotOf(String text) {
        return (text.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    }

    long last(int slot) {
        long[] page = (long[]) PAGE.getVolatile(pages, slot >>> PAGE_BITS);
        return page == null ? ofAll : Math.max((long) TIME.getVolatile(page, slot & (PAGE_SIZE - 1)), ofAll);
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

    /** Frees the pages if nothing has changed since this moment. Every slot then has the time of the last change. */
    synchronized void compactIfQuietSince(long moment) {
        if (latest != 0 && latest < moment) {
            ofAll = latest;
            for (int index = 0; index < pages.length; index++) {
                if (pages[index] != null) {
                    PAGE.setVolatile(pages, index, (long[]) null);
                }
            }
        }
    }

    private void record(int slot, long now) {
        long time = Math.max(latest + 1, now);
        int index = slot >>> PAGE_BITS;
        if (pages[index] == null) {
            PAGE.setVolatile(pages, index, new long[PAGE_SIZE]);
        }
        TIME.setVolatile(pages[index], slot & (PAGE_SIZE - 1), time);
        latest = time;
    }
}
