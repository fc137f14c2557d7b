package io.seawall.internal.read;

import io.seawall.CodecException;
import io.seawall.internal.local.CacheKey;
import io.seawall.internal.local.Content;
import io.seawall.internal.local.Copy;
import io.seawall.internal.local.Deadlines;
import io.seawall.internal.local.Stamp;
import io.seawall.internal.read.Request.Hint;
import io.seawall.internal.read.Request.Kind;
import io.seawall.internal.support.TaskRunner;
import io.seawall.internal.support.Text;
import io.seawall.spi.Entry;
import io.seawall.spi.StoredValue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One caller's read of one key, from its copy to its flight to its result. Everything here runs on the caller's side:
 * on its own thread if it blocks, else on the callback pool.
 */
final class Read<K, V> {
    final CompletableFuture<@Nullable V> result = new CompletableFuture<>();
    final CacheKey id;

    private final CacheState cache;
    private final Values<V> values;
    private final @Nullable Function<? super K, ? extends @Nullable V> fallback;
    private final K key;
    private final Source<K> source;
    private final TaskRunner caller;
    private boolean counted;
    private @Nullable V ifAbsent;

    Read(Reader<K, V> reader, K key, CacheKey id, Source<K> source, TaskRunner caller) {
        this.cache = reader.cache;
        this.values = reader.values;
        this.fallback = reader.fallback;
        this.key = key;
        this.id = id;
        this.source = source;
        this.caller = caller;
    }

    /** Reads the local copy, else a replica, else home. */
    void start(Kind kind) {
        counted = kind == Kind.REFRESH;
        if (kind == Kind.REFRESH || (!tryCopy(kind) && !tryReplica(kind))) {
            join(kind, Hint.NONE, null);
        }
    }

    void peek(@Nullable V ifAbsent) {
        this.ifAbsent = ifAbsent;
        start(Kind.PEEK);
    }

    /** Goes on from a reply that a bulk read got for this key; null if the store failed. */
    void resume(@Nullable Entry reply, Stamp asked) {
        StoredValue current = reply == null ? null : reply.currentValue();
        Answer.Stored usable = reply == null || current == null || current.payload() == null
                ? null
                : cache.consider(id, reply, new Content(current.payload()), asked, true);
        if (usable == null) {
            join(Kind.GET, reply == null ? Hint.STORE_FAILED : Hint.MISSED, null);
        } else {
            onStored(Kind.GET, usable, false);
        }
    }

    /** Serves the local copy if there is a trusted one, and counts the read either way. */
    boolean tryCopy(Kind kind) {
        boolean served = serveCopy(kind);
        if (!served) {
            cache.countReads(id.entry(), 1);
        }
        return served;
    }

    /** Goes on from a replica's value that a bulk read got for this key. */
    void resume(Answer.Stored replica) {
        onStored(Kind.GET, replica, false);
    }

    /** Goes on with a replica, if it is the turn of one. */
    private boolean tryReplica(Kind kind) {
        int index = cache.replicas().choose(id.entry());
        if (index == ReplicaReads.HOME) {
            return false;
        }
        cache.replicas()
                .read(id, index)
                .thenAccept(stored -> onCallersSide(() -> {
                    if (stored == null) {
                        join(kind, Hint.NONE, null);
                    } else {
                        onStored(kind, stored, false);
                    }
                }));
        return true;
    }

    private boolean serveCopy(Kind kind) {
        Copy copy = cache.copies().find(id.local());
        long now = now();
        if (copy == null || !copy.isTrusted(now) || (kind == Kind.PEEK && now >= copy.freshUntil())) {
            return false;
        }
        V value;
        try {
            value = values.decode(copy.content());
        } catch (Exception unreadable) {
            cache.copies().drop(copy);
            return false;
        }
        counted = true;
        cache.countHit(copy);
        Copy.Chore chore = copy.takeChore(now, kind != Kind.PEEK);
        Answer.Stored held = new Answer.Stored(
                copy.valueId(), copy.content(), new Deadlines(now, copy.freshUntil(), copy.servableUntil()), true);
        switch (chore) {
            case NONE -> serve(held, value);
            case CONFIRM -> {
                cache.confirmations().confirm(copy, now);
                serve(held, value);
            }
            case RELOAD -> reload(held, value, Hint.MISSED);
            case RELOAD_OFFLINE -> reload(held, value, Hint.STORE_FAILED);
        }
        return true;
    }

    private void join(Kind kind, Hint hint, Answer.@Nullable Stored unreadable) {
        send(kind, hint, unreadable, (answer, waited) -> onAnswer(kind, answer, waited));
    }

    private void onAnswer(Kind kind, Answer answer, boolean waited) {
        if (answer instanceof Answer.Stored stored) {
            onStored(kind, stored, waited);
            return;
        }
        count(false, waited && !(answer instanceof Answer.Loaded));
        if (answer instanceof Answer.Loaded loaded) {
            result.complete(own(loaded));
        } else if (answer instanceof Answer.Shared shared) {
            result.complete(decodeShared(shared.content()));
        } else if (answer instanceof Answer.Failed failed) {
            result.completeExceptionally(failed.failure());
        } else if (answer instanceof Answer.TimedOut timedOut) {
            cache.counters().timeouts.increment();
            if (fallback == null) {
                throw timedOut.failure();
            }
            result.complete(fallback.apply(key));
        } else {
            result.complete(ifAbsent);
        }
    }

    private void onStored(Kind kind, Answer.Stored stored, boolean waited) {
        if (kind == Kind.PEEK && now() >= stored.deadlines().freshUntil()) {
            onAnswer(kind, Answer.NOTHING, false);
            return;
        }
        V value;
        try {
            value = values.decode(stored.content());
        } catch (Exception unreadable) {
            cache.counters().unreadable(id.entry(), unreadable);
            if (kind == Kind.PEEK) {
                onAnswer(kind, Answer.NOTHING, false);
            } else {
                join(kind, Hint.MISSED, stored);
            }
            return;
        }
        count(!waited, waited);
        if (stored.reload() && kind == Kind.GET) {
            reload(stored, value, Hint.MISSED);
        } else {
            serve(stored, value);
        }
    }

    /** Tries to replace a value that may still be served, and falls back on it if that does not work out. */
    private void reload(Answer.Stored held, @Nullable V heldValue, Hint hint) {
        if (cache.policyOf(id.entry()).reloadsInBackground()) {
            Request.Listener nobody = (answer, waited) -> logIfFailed(answer);
            cache.join(id, new Request<>(Kind.RELOAD, key, source.inBackground(), hint, held, nobody));
            serve(held, heldValue);
            return;
        }
        send(Kind.RELOAD, hint, held, (answer, waited) -> {
            if (answer instanceof Answer.Loaded || answer instanceof Answer.Shared) {
                onAnswer(Kind.RELOAD, answer, false);
            } else if (now() < held.deadlines().servableUntil()) {
                logIfFailed(answer);
                serve(held, heldValue);
            } else if (answer instanceof Answer.Failed failed) {
                result.completeExceptionally(failed.failure());
            } else {
                join(Kind.GET, Hint.NONE, null);
            }
        });
    }

    private void serve(Answer.Stored stored, @Nullable V value) {
        if (now() >= stored.deadlines().freshUntil()) {
            cache.counters().staleServed.increment();
        }
        result.complete(value);
    }

    /** Joins the flight, and goes on with its answer on the caller's side. */
    private void send(Kind kind, Hint hint, Answer.@Nullable Stored held, Request.Listener next) {
        Request.Listener listener = (answer, waited) -> onCallersSide(() -> next.answered(answer, waited));
        cache.join(id, new Request<>(kind, key, source, hint, held, listener));
    }

    private void onCallersSide(Runnable step) {
        Runnable guarded = () -> {
            try {
                step.run();
            } catch (RuntimeException | Error failure) {
                result.completeExceptionally(failure);
            }
        };
        caller.run(guarded, result::completeExceptionally);
    }

    private void logIfFailed(Answer answer) {
        if (answer instanceof Answer.Failed failed) {
            cache.counters().reloadFailed(id.entry(), failed.failure());
        }
    }

    private void count(boolean hit, boolean waited) {
        if (!counted) {
            counted = true;
            (hit ? cache.counters().storeHits : cache.counters().misses).increment();
            if (waited) {
                cache.counters().waits.increment();
            }
        }
    }

    private @Nullable V decodeShared(Content content) {
        try {
            return values.decode(content);
        } catch (Exception failure) {
            throw new CodecException(
                    "The codec cannot decode what was just encoded for " + Text.describe(id.entry()) + ": " + failure,
                    failure);
        }
    }

    @SuppressWarnings("unchecked") // It came from this read's own loader.
    private @Nullable V own(Answer.Loaded loaded) {
        return (V) loaded.instance();
    }

    private long now() {
        return cache.environment().scheduler().nanoTime();
    }
}
