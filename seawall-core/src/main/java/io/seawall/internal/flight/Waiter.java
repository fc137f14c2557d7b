package io.seawall.internal.flight;

import io.seawall.internal.loader.BoundLoader;
import io.seawall.internal.value.Outcome;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.StoredValue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One caller's place in a flight. Once it has joined, only that flight touches it. */
public final class Waiter {
    private static final long UNKNOWN = Long.MAX_VALUE;

    /** Gets the outcome, on whichever thread is running the flight. */
    public interface Listener {
        void answered(Outcome outcome, boolean waited);
    }

    final Goal goal;
    final BoundLoader<?> loader;
    final LastRead lastRead;

    /** The value that the caller has and will not take again, because it is old or unreadable. */
    final Outcome.@Nullable Cached held;

    private final BiConsumer<EntryKey, Consumer<Outcome>> load;
    private final Listener listener;

    /** Its number in the flight's order of arrival. */
    long ticket;

    /** The generation in the first reply to a command sent after this caller, not its flight, arrived. */
    private long firstGen = UNKNOWN;

    private long deadline = UNKNOWN;
    private boolean overdue;
    private boolean undecided;

    public <K> Waiter(
            Goal goal,
            K key,
            BoundLoader<K> loader,
            LastRead lastRead,
            Outcome.@Nullable Cached held,
            Listener listener) {
        this.goal = goal;
        this.loader = loader;
        this.load = (entry, done) -> loader.load(key, entry, done);
        this.lastRead = lastRead;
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
                && goal != Goal.REFRESH
                && (held == null || value.id() != held.valueId())
                && (value.gen() == reply.gen() || value.gen() >= firstGen);
    }

    void forgetGeneration() {
        firstGen = UNKNOWN;
    }

    boolean inheritsPermit() {
        return loader.permits().areLent();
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

    /**
     * Notes that it has waited {@code max-wait} for another caller's load, and gives it more time for a load on this
     * node.
     */
    void becomeOverdue(long newDeadline) {
        overdue = true;
        deadline = newDeadline;
    }

    boolean isOverdue() {
        return overdue;
    }

    /** Tells its loader whether this key may be just about to load, since a bulk loader waits for such keys. */
    void setUndecided(boolean now) {
        if (undecided != now) {
            undecided = now;
            loader.expect(now ? 1 : -1);
        }
    }

    void load(EntryKey entry, Consumer<Outcome> done) {
        setUndecided(true);
        load.accept(entry, done);
        setUndecided(false);
    }

    void answer(Outcome outcome) {
        setUndecided(false);
        listener.answered(outcome, hasWaited());
    }
}
