package io.seawall.internal.read;

import io.seawall.internal.local.CacheKey;
import io.seawall.internal.read.Request.Kind;
import io.seawall.spi.Entry;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import org.jspecify.annotations.Nullable;

/**
 * Ends a load: it gives the store the value or the lease, and then the callers their answers. In that order, so that a
 * caller's next command comes after.
 *
 * @param grant the entry as it was when the load began
 */
record Landing(CacheState cache, CacheKey key, Exchange store, Waiters waiters, Load load, Entry grant) {

    void land(Outcome outcome) {
        if (outcome instanceof Outcome.Loaded loaded) {
            succeed(loaded);
        } else if (outcome instanceof Outcome.Failed failed) {
            release(Lease.Release.FAILED);
            load.runner.answer(new Answer.Failed(failed.failure()));
            if (load.kind != Load.Kind.PRIVATE) {
                waiters.offerFailure(failed.failure());
            }
        } else if (outcome instanceof Outcome.Abandoned abandoned) {
            // Every read would try a reload again, so that backs off as a failure does.
            release(load.runner.kind == Kind.RELOAD ? Lease.Release.FAILED : Lease.Release.UNUSED);
            load.runner.answer(new Answer.Failed(abandoned.failure()));
        }
    }

    private void succeed(Outcome.Loaded loaded) {
        Encoded result = loaded.encoded();
        long covered = load.covered;
        if (load.kind == Load.Kind.LEASED) {
            fill(result);
        } else if (load.kind == Load.Kind.OFFLINE && result != null && cache.keepOffline(key, load, result)) {
            covered = waiters.lastTicket();
        }
        load.runner.answer(new Answer.Loaded(loaded.instance()));
        if (result != null) {
            waiters.offerResult(covered, result.content());
        }
    }

    private void fill(@Nullable Encoded result) {
        if (load.runner.kind == Kind.REFRESH) {
            cache.copies().written(key.entry());
        }
        boolean storable = result != null && result.isStorable();
        Lifetime lifetime =
                result != null && storable ? load.lifetimeOf(result, cache.policyOf(key.entry()), grant) : null;
        if (result != null && lifetime != null && load.runner.kind == Kind.RELOAD) {
            store.fillReloaded(load.token, result.content(), lifetime);
            return;
        }
        if (load.runner.kind == Kind.RELOAD || load.runner.kind == Kind.REFRESH) {
            // Its caller is about to see the new value, and must not then find the old one in a copy.
            cache.copies().changed(key.entry());
        }
        if (result == null || lifetime == null) {
            release(storable ? Lease.Release.UNUSED : Lease.Release.DECLINED);
        } else {
            store.fill(load.token, result.content(), lifetime);
        }
    }

    private void release(Lease.Release reason) {
        if (load.kind == Load.Kind.LEASED) {
            store.release(load.token, reason);
        }
    }
}
