package io.seawall.internal.journal;

import io.seawall.spi.EntryKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The changes that the store acknowledged recently, which a restart or a failover could undo. Not thread-safe. */
final class RecentChanges {
    private static final long SPAN = Duration.ofSeconds(30).toNanos();

    private final BoundedChanges<Acknowledged> recent = new BoundedChanges<>(Acknowledged::plus);
    private final List<Doubt> doubts = new ArrayList<>();

    private record Acknowledged(long time, long settle) {
        Acknowledged plus(Acknowledged other) {
            return new Acknowledged(Math.max(time, other.time), Math.max(settle, other.settle));
        }
    }

    /** The changes that were recent when their server went silent. They do not age, however long that lasts. */
    static final class Doubt {
        private final Predicate<EntryKey> affected;
        private final BoundedChanges<Acknowledged> changes = new BoundedChanges<>(Acknowledged::plus);

        private Doubt(Predicate<EntryKey> affected) {
            this.affected = affected;
        }

        private void offer(ChangeTarget target, Acknowledged change) {
            if (target.isAffected(affected)) {
                changes.add(target, change);
            }
        }
    }

    void add(ChangeTarget target, long settle, long now) {
        Acknowledged change = new Acknowledged(now, settle);
        forgetOld(now);
        recent.add(target, change);
    }

    /** Adds a change whose reply came just before its connection was lost, to the doubts that missed it. */
    void addToDoubts(ChangeTarget target, long settle, long now) {
        doubts.forEach(doubt -> doubt.offer(target, new Acknowledged(now, settle)));
    }

    Doubt beginDoubt(Predicate<EntryKey> affected, long now) {
        forgetOld(now);
        Doubt doubt = new Doubt(affected);
        recent.asMap().forEach(doubt::offer);
        doubts.add(doubt);
        return doubt;
    }

    void endDoubt(Doubt doubt) {
        doubts.remove(doubt);
    }

    boolean contains(ChangeTarget target) {
        return recent.asMap().containsKey(target) || isInDoubt(target);
    }

    boolean isInDoubt(ChangeTarget target) {
        return doubts.stream().anyMatch(doubt -> doubt.changes.asMap().containsKey(target));
    }

    boolean hasAnyInDoubt() {
        return doubts.stream().anyMatch(doubt -> !doubt.changes.asMap().isEmpty());
    }

    /** Hands over each change that these keys' server may have lost, with its {@code settle}. */
    void replay(Predicate<EntryKey> affected, long now, BiConsumer<ChangeTarget, Long> resend) {
        forgetOld(now);
        BiConsumer<ChangeTarget, Acknowledged> offer = (target, change) -> {
            if (target.isAffected(affected)) {
                resend.accept(target, change.settle);
            }
        };
        recent.asMap().forEach(offer);
        doubts.forEach(doubt -> doubt.changes.asMap().forEach(offer));
    }

    void forgetOld(long now) {
        Iterator<Acknowledged> oldest = recent.asMap().values().iterator();
        while (oldest.hasNext() && now - oldest.next().time > SPAN) {
            oldest.remove();
        }
    }
}
