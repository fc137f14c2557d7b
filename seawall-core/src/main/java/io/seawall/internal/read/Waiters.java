package io.seawall.internal.read;

import io.seawall.CacheSettings;
import io.seawall.OverloadedException;
import io.seawall.WaitTimeoutException;
import io.seawall.internal.local.Content;
import io.seawall.internal.read.Request.Kind;
import io.seawall.internal.support.Text;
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
    private final List<Request<?>> waiting = new ArrayList<>(2);
    private long lastTicket;

    void add(Request<?> request) {
        request.ticket = ++lastTicket;
        waiting.add(request);
    }

    /** Returns what a command or a load that starts now covers. */
    long lastTicket() {
        return lastTicket;
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    boolean contains(Request<?> request) {
        return waiting.contains(request);
    }

    boolean has(Kind kind) {
        return waiting.stream().anyMatch(request -> request.kind == kind);
    }

    void remove(Request<?> request) {
        waiting.remove(request);
    }

    /** Returns whether someone who needs a reply arrived after the command that covers these tickets. */
    boolean hasArrivalsAfter(long covered) {
        return !waiting.isEmpty() && waiting.get(waiting.size() - 1).ticket > covered;
    }

    boolean isOverdue() {
        return !waiting.isEmpty() && waiting.get(0).isOverdue();
    }

    /** Picks whose loader should run: a nested caller, who needs no permit, else the first who must have a value. */
    Request<?> chooseRunner() {
        Request<?> chosen = waiting.get(0);
        for (Request<?> request : waiting) {
            if (request.inheritsPermit()) {
                return request;
            }
            if (chosen.kind == Kind.RELOAD && request.kind != Kind.RELOAD) {
                chosen = request;
            }
        }
        return chosen;
    }

    /**
     * Shows a reply to the callers that it covers.
     *
     * @param usable the reply's value, unless it has none that may be served
     */
    void offerReply(long covered, Entry reply, Answer.@Nullable Stored usable) {
        Answer.Stored[] next = {usable};
        answerEach(request -> {
            if (request.ticket > covered) {
                return null;
            }
            Answer.Stored answer = next[0];
            if (!request.accepts(reply) || answer == null) {
                return request.kind == Kind.PEEK ? Answer.NOTHING : null;
            }
            if (answer.reload() && request.kind == Kind.GET) {
                next[0] = new Answer.Stored(answer.valueId(), answer.content(), answer.deadlines(), false);
            }
            return answer;
        });
    }

    void forgetGenerations() {
        waiting.forEach(Request::forgetGeneration);
    }

    /** Gives a load's result to the callers that it covers. */
    void offerResult(long covered, Content content) {
        Answer shared = new Answer.Shared(content);
        answerEach(request -> request.ticket <= covered && request.kind != Kind.PEEK ? shared : null);
    }

    /** Gives a load's failure to all who were waiting for a load; a failure cannot be too old. */
    void offerFailure(Throwable failure) {
        Answer failed = new Answer.Failed(failure);
        answerEach(request -> request.hasWaited() ? failed : null);
    }

    /** Sends away the callers of one kind, whose wish cannot be met without waiting. */
    void dismiss(Kind kind) {
        answerEach(request -> request.kind == kind ? Answer.NOTHING : null);
    }

    void failAll(Throwable failure) {
        answerEach(request -> new Answer.Failed(failure));
    }

    /** Has everyone wait. Only the one who is queued for a permit may still be about to load. */
    void beginWaiting(long deadline, @Nullable Request<?> runner) {
        for (Request<?> request : waiting) {
            request.beginWaiting(deadline);
            request.setUndecided(request == runner);
        }
    }

    long earliestDeadline() {
        return waiting.stream().mapToLong(Request::deadline).min().orElse(Long.MAX_VALUE);
    }

    /** Applies {@code max-wait} and {@code on-timeout} to those whose time is up. */
    void expire(EntryKey key, CacheSettings settings, long now, boolean waitingForPermit) {
        answerEach(request -> {
            if (now < request.deadline()) {
                return null;
            }
            if (waitingForPermit) {
                return new Answer.TimedOut(new OverloadedException("No load permit for " + Text.describe(key)
                        + " came within " + settings.maxWait().toMillis() + " ms, as all " + settings.maxLoads()
                        + " were in use. If the origin can take more, raise max-loads; else max-wait"));
            }
            if (settings.onTimeout() == CacheSettings.OnTimeout.LOAD && !request.isOverdue()) {
                request.becomeOverdue(now + settings.maxWait().toNanos());
                return null;
            }
            return new Answer.TimedOut(new WaitTimeoutException("The load of " + Text.describe(key)
                    + " did not end within " + settings.maxWait().toMillis()
                    + " ms. Raise max-wait, or give the cache a fallback"));
        });
    }

    /** Answers and removes each caller for whom the function has an answer. */
    private void answerEach(Function<Request<?>, @Nullable Answer> answers) {
        waiting.removeIf(request -> {
            Answer answer = answers.apply(request);
            if (answer != null) {
                request.answer(answer);
            }
            return answer != null;
        });
    }
}
