package io.seawall.internal.loader;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;

/** The {@code max-loads} cap: a first-come, first-served semaphore that calls back instead of blocking. */
public final class PermitPool implements Permits {
    private final Executor callbacks;
    private final Set<Claim> queue = new LinkedHashSet<>();
    private int limit;
    private int inUse;

    public PermitPool(Executor callbacks, int limit) {
        this.callbacks = callbacks;
        this.limit = limit;
    }

    @Override
    public synchronized Permit request(Runnable onGranted) {
        Claim claim = new Claim(onGranted);
        if (inUse < limit && queue.isEmpty()) {
            inUse++;
            claim.granted = true;
        } else {
            queue.add(claim);
        }
        return claim;
    }

    public void resize(int newLimit) {
        synchronized (this) {
            limit = newLimit;
        }
        grantQueued();
    }

    private void grantQueued() {
        List<Claim> granted = new ArrayList<>(0);
        synchronized (this) {
            for (Iterator<Claim> next = queue.iterator(); inUse < limit && next.hasNext(); inUse++) {
                Claim claim = next.next();
                next.remove();
                claim.granted = true;
                granted.add(claim);
            }
        }
        // Not on this stack: a callback may release at once, and so on down the whole queue.
        granted.forEach(claim -> callbacks.execute(claim.onGranted));
    }

    private final class Claim implements Permit {
        private final Runnable onGranted;
        private volatile boolean granted;

        Claim(Runnable onGranted) {
            this.onGranted = onGranted;
        }

        @Override
        public boolean isGranted() {
            return granted;
        }

        @Override
        public void release() {
            synchronized (PermitPool.this) {
                if (!granted) {
                    queue.remove(this);
                    return;
                }
                granted = false;
                inUse--;
            }
            grantQueued();
        }
    }
}
