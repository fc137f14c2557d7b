package io.seawall.internal.loader;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets all the keys of one bulk load use one permit, which it holds while any of them wants it. */
final class SharedPermit implements Permits {
    private final Permits source;
    private final Set<Share> shares = new LinkedHashSet<>();
    private @Nullable Permit permit;

    SharedPermit(Permits source) {
        this.source = source;
    }

    @Override
    public synchronized Permit request(Runnable onGranted) {
        if (permit == null) {
            permit = source.request(this::announceGrant);
        }
        Share share = new Share(permit, onGranted);
        shares.add(share);
        return share;
    }

    @Override
    public boolean areLent() {
        return source.areLent();
    }

    private void announceGrant() {
        List<Share> waiting;
        synchronized (this) {
            waiting = List.copyOf(shares);
        }
        waiting.forEach(share -> share.onGranted.run());
    }

    private final class Share implements Permit {
        private final Permit whole;
        private final Runnable onGranted;

        Share(Permit whole, Runnable onGranted) {
            this.whole = whole;
            this.onGranted = onGranted;
        }

        @Override
        public boolean isGranted() {
            return whole.isGranted();
        }

        @Override
        public void release() {
            synchronized (SharedPermit.this) {
                if (!shares.remove(this) || !shares.isEmpty()) {
                    return;
                }
                permit = null;
            }
            whole.release();
        }
    }
}
