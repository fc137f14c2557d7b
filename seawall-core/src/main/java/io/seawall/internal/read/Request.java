package io.seawall.internal.read;

import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.StoredValue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One caller's place in a flight. Once it has joined, only that flight touches it. */
final class Request<K> {
    private static final long UNKNOWN = Long.MAX_VALUE;

    /** What the caller wants. */
    enum Kind {
        /** A value, from the store or from a load. */
        GET,
        /** As {@code GET}, but only a load that is stored is of use, so it waits for others under any strategy. */
        WARM,
        /** What the store has now. */
        PEEK,
        /** To replace a value that it holds, unless that means waiting for anyone. */
        RELOAD,
        /** The result of a load on this node, whatever the store has. */
        REFRESH
    }

    /** What the caller has just learnt of the store, which a new flight need not find out again. */
    enum Hint {
        NONE,
        /** The store has nothing that the caller will take. */
        MISSED,
        STORE_FAILED
    }

    /** Gets the answer, on whichever thread is running the flight. */
    interface Listener {
        void answered(Answer answer, boolean waited);
    }

    final Kind kind;
    final Source<K> source;
    final Hint hint;

    /** The value that the caller has and will not take again, because it is old or unreadable. */
    final Answer.@Nullable Stored held;

    private final K key;
    private final Listener listener;

    /** Its number in the flight's order of arrival. */
    long ticket;

    /** The generation in the first reply to a command sent after this caller, not its flight, arrived. */
    private long firstGen = UNKNOWN;

    private long deadline = UNKNOWN;
    private boolean overdue;
    private boolean undecided;

    Request(Kind kind, K key, Source<K> source, Hint hint, Answer.@Nullable Stored held, Listener listener) {
        this.kind = kind;
        this.key = key;
        this.source = source;
        this.hint = hint;
        this.held = held;
        this.listener = listener;
        setUndecided(true);
    }

    /** Looks at the reply to a command sent after it arrived, and returns whether its value is new enough. */
    boolean accepts(Entry reply) {
        if (firstGen == UNKNOWN) {
            firstGen = reply.gen();
        }
        StoredValue value = reply.value();
        return value != null
                && kind != Kind.REFRESH
                && (held == null || value.id() != held.valueId())
                && (value.gen() == reply.gen() || value.gen() >= firstGen);
    }

    void forgetGeneration() {
        firstGen = UNKNOWN;
    }

    boolean inheritsPermit() {
        return source.permits().areLent();
    }

    /** Starts the clock of {@code max-wait}, unless it is running. */
    void beginWaiting(long newDeadline) {
        if (deadline == UNKNOWN) {
            deadline = newDeadline;
        }
    }

    boolean hasWaited() {
        return deadline != UNKNOWN;
    }

    long deadline() {
        return deadline;
    }

    /** Notes that it has waited {@code max-wait} for another's load, and gives it time for one of this node's. */
    void becomeOverdue(long newDeadline) {
        overdue = true;
        deadline = newDeadline;
    }

    boolean isOverdue() {
        return overdue;
    }

    /** Tells its source whether a load may be just about to start. */
    void setUndecided(boolean now) {
        if (undecided != now) {
            undecided = now;
            source.expect(now ? 1 : -1);
        }
    }

    void load(EntryKey entry, Consumer<Outcome> done) {
        setUndecided(true);
        source.load(key, entry, done);
        setUndecided(false);
    }

    void answer(Answer answer) {
        setUndecided(false);
        listener.answered(answer, hasWaited());
    }
}
