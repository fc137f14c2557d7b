package io.seawall.internal.flight;

import io.seawall.CacheSettings;
import io.seawall.OverloadedException;
import io.seawall.WaitTimeoutException;
import io.seawall.admin.SafeText;
import io.seawall.internal.value.EncodedValue;
import io.seawall.internal.value.Outcome;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The callers in one flight, and the rule that keeps old values from them: a caller takes only the reply to a command
 * sent after it arrived, or the result of a load begun after it arrived. Each caller draws a ticket, and each command
 * and load <em>covers</em> the tickets drawn before it.
 */
final class Waiters {
    private final List<Waiter> waiting = new ArrayList<>(2);
    private long lastTicket;

    void add(Waiter waiter) {
        waiter.ticket = ++lastTicket;
        waiting.add(waiter);
    }

    /** Returns what a command or a load that starts now covers. */
    long lastTicket() {
        return lastTicket;
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    boolean contains(Waiter waiter) {
        return waiting.contains(waiter);
    }

    boolean has(Goal goal) {
        return waiting.stream().anyMatch(waiter -> waiter.goal == goal);
    }

    void remove(Waiter waiter) {
        waiting.remove(waiter);
    }

    /** Returns whether someone who needs a reply arrived after the command that covers these tickets. */
    boolean hasArrivalsAfter(long covered) {
        return !waiting.isEmpty() && waiting.get(waiting.size() - 1).ticket > covered;
    }

    boolean isOverdue() {
        return !waiting.isEmpty() && waiting.get(0).isOverdue();
    }

    /** Picks whose loader should run: a nested caller, who needs no permit, else the first who must have a value. */
    Waiter chooseRunner() {
        Waiter chosen = waiting.get(0);
        for (Waiter waiter : waiting) {
            if (waiter.inheritsPermit()) {
                return waiter;
            }
            if (chosen.goal == Goal.RELOAD && waiter.goal != Goal.RELOAD) {
                chosen = waiter;
            }
        }
        return chosen;
    }

    /**
     * Shows a reply to the callers that it covers.
     *
     * @param usable the reply's value, unless it has none that may be served
     */
    void offerReply(long covered, Entry reply, Outcome.@Nullable Cached usable) {
        Outcome.Cached[] next = {usable};
        answerEach(waiter -> {
            if (waiter.ticket > covered) {
                return null;
            }
            Outcome.Cached answer = next[0];
            if (!waiter.accepts(reply) || answer == null) {
                return waiter.goal == Goal.PEEK ? Outcome.NONE : null;
            }
            if (answer.reload() && waiter.goal == Goal.GET) {
                next[0] = answer.withoutReload();
            }
            return answer;
        });
    }

    void forgetGenerations() {
        waiting.forEach(Waiter::forgetGeneration);
    }

    /** Gives a load's result to the callers that it covers. */
    void offerResult(long covered, EncodedValue encoded) {
        Outcome shared = new Outcome.Shared(encoded);
        answerEach(waiter -> waiter.ticket <= covered && waiter.goal != Goal.PEEK ? shared : null);
    }

    /** Gives a load's failure to all who were waiting for a load; a failure cannot be too old. */
    void offerFailure(Throwable failure) {
        Outcome failed = new Outcome.Failed(failure);
        answerEach(waiter -> waiter.hasWaited() ? failed : null);
    }

    /** Answers {@code NONE} to the callers with this goal, since they do not wait. */
    void dismiss(Goal goal) {
        answerEach(waiter -> waiter.goal == goal ? Outcome.NONE : null);
    }

    void failAll(Throwable failure) {
        answerEach(waiter -> new Outcome.Failed(failure));
    }

    /** Marks every caller as waiting. Only the one who is queued for a permit may still be about to load. */
    void beginWaiting(long deadline, @Nullable Waiter runner) {
        for (Waiter waiter : waiting) {
            waiter.beginWaiting(deadline);
            waiter.setUndecided(waiter == runner);
        }
    }

    long earliestDeadline() {
        return waiting.stream().mapToLong(Waiter::deadline).min().orElse(Long.MAX_VALUE);
    }

    /** Applies {@code max-wait} and {@code on-timeout} to those whose time is up. */
    void expire(EntryKey key, CacheSettings settings, long now, boolean waitingForPermit) {
        answerEach(waiter -> {
            if (now < waiter.deadline()) {
                return null;
            }
            if (waitingForPermit) {
                return new Outcome.TimedOut(new OverloadedException("No load permit for " + SafeText.describe(key)
                        + " came within " + settings.maxWait().toMillis() + " ms, as all " + settings.maxLoads()
                        + " were in use. If the database can take more, raise max-loads; else max-wait"));
            }
            if (settings.onTimeout() == CacheSettings.OnTimeout.LOAD && !waiter.isOverdue()) {
                waiter.becomeOverdue(now + settings.maxWait().toNanos());
                return null;
            }
            return new Outcome.TimedOut(new WaitTimeoutException("The load of " + SafeText.describe(key)
                    + " did not end within " + settings.maxWait().toMillis()
                    + " ms. Raise max-wait, or give the cache a fallback"));
        });
    }

    /** Answers and removes each caller for whom the function has an answer. */
    private void answerEach(Function<Waiter, @Nullable Outcome> answers) {
        waiting.removeIf(waiter -> {
            Outcome answer = answers.apply(waiter);
            if (answer != null) {
                waiter.answer(answer);
            }
            return answer != null;
        });
    }
}
