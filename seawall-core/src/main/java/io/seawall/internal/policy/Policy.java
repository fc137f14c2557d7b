package io.seawall.internal.policy;

import io.seawall.CacheSettings;
import io.seawall.Strategy;
import io.seawall.internal.value.Deadlines;
import io.seawall.internal.value.Outcome;
import io.seawall.spi.Lifetime;
import io.seawall.spi.StoredValue;
import java.time.Duration;

/**
 * What the settings mean for one key. This is all that tells the strategies apart.
 *
 * @param strategy never {@code AUTO}
 * @param maxStale in nanoseconds
 * @param keepsCopy whether the key gets a local copy
 * @param replicas how many replicas it gets
 */
public record Policy(CacheSettings settings, Strategy strategy, long maxStale, boolean keepsCopy, int replicas) {
    private static final long SHORTEST_TTL = Duration.ofMillis(1).toNanos();

    static Policy ofQuietKey(CacheSettings settings) {
        return new Policy(
                settings,
                settings.strategy() == Strategy.AUTO ? Strategy.MUTEX : settings.strategy(),
                settings.maxStale().toNanos(),
                allowsCopies(settings) && settings.local() == CacheSettings.Local.ALL,
                0);
    }

    static Policy ofHotKey(CacheSettings settings) {
        CacheSettings.Hot hot = settings.hot();
        return new Policy(
                settings,
                hot.strategy(),
                hot.maxStale().toNanos(),
                allowsCopies(settings),
                settings.maxLag().isZero() ? 0 : hot.replicas());
    }

    /** While the store is unreachable, every key gets a copy, unless the settings forbid all copies. */
    public boolean keepsCopyOffline() {
        return allowsCopies(settings);
    }

    public boolean waitsForOtherNodes() {
        return strategy != Strategy.PLAIN;
    }

    public boolean reloadsEarly() {
        return strategy == Strategy.REFRESH_AHEAD;
    }

    public boolean reloadsInBackground() {
        return settings.reload() == CacheSettings.Reload.BACKGROUND;
    }

    public Deadlines deadlinesOf(StoredValue value) {
        return new Deadlines(
                reloadsEarly() ? value.refreshAt() : value.freshUntil(),
                value.freshUntil(),
                Math.min(value.keepUntil(), value.freshUntil() + maxStale));
    }

    /** Returns the deadlines of a value that only this node has: it lives for {@code max-lag} at most. */
    public Deadlines offlineDeadlines(long ttl, long now) {
        long span = Math.min(ttl, settings.maxLag().toNanos());
        return new Deadlines(now + span / 2, now + span, now + span);
    }

    /** Returns the lifetime of a value whose load took {@code loadTime}. */
    public Lifetime lifetimeOf(Outcome.Loaded value, long loadTime) {
        long ttl = Math.max(value.ttl(), SHORTEST_TTL);
        // A slow load starts sooner, but not so soon that a key reloads without pause.
        long latestUsefulStart = Math.max(ttl - 2 * loadTime, ttl / 4);
        long refreshAfter = Math.min((long) (ttl * settings.refreshAt()), latestUsefulStart);
        // The number of keys that do not exist is unbounded, so a null is not kept past its TTL.
        return new Lifetime(refreshAfter, ttl, value.encoded().payload().isNull() ? ttl : ttl + maxStale);
    }

    private static boolean allowsCopies(CacheSettings settings) {
        return settings.local() != CacheSettings.Local.NONE
                && !settings.maxLag().isZero();
    }
}
