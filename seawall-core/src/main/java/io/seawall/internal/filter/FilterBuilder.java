package io.seawall.internal.filter;

import io.seawall.Health;
import io.seawall.SeawallException;
import io.seawall.admin.SafeText;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.ThrottledLog;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.KeyFilters;
import io.seawall.spi.Lifetime;
import io.seawall.spi.StoreClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a cache's filter of existing keys, on one node of the fleet at a time. One call runs at a time. */
final class FilterBuilder {
    private static final String SECTION = "filters";
    private static final long CLAIM_LIFE = Duration.ofSeconds(15).toNanos();
    private static final long LONGEST_BUILD = Duration.ofHours(1).toNanos();
    private static final long SHORTEST_REST = Duration.ofSeconds(1).toNanos();
    private static final long FIRST_RETRY = Duration.ofSeconds(5).toNanos();

    /** After a build the fleet rests this many times as long, so that frequent clears do not keep the database busy. */
    private static final int REST_FACTOR = 9;

    /** A filter that nobody builds any more must not deny new rows for ever. */
    private static final int LIFE_IN_REBUILDS = 3;

    private static final int MAX_KEYS = 100_000_000;

    /** A key takes 8 bytes during a build, and up to 20 while the array grows. This leaves half of the heap. */
    private static final int HEAP_PER_KEY = 40;

    private final String cache;
    private final Supplier<Stream<EntryKey>> allKeys;
    private final StoreClient store;
    private final Policies policies;
    private final Environment environment;
    private final ThrottledLog log;

    private volatile @Nullable String lastFailure;
    private volatile long retryAt = Entry.NEVER;
    private volatile long retryPause = FIRST_RETRY;

    FilterBuilder(
            String cache,
            Supplier<Stream<EntryKey>> allKeys,
            StoreClient store,
            Policies policies,
            Environment environment) {
        this.cache = cache;
        this.allKeys = allKeys;
        this.store = store;
        this.policies = policies;
        this.environment = environment;
        this.log = new ThrottledLog(environment::now);
    }

    /** Builds the filter, unless another node is doing so or a build has only just ended. */
    CompletableFuture<Void> tryBuild() {
        if (environment.now() < retryAt) {
            return CompletableFuture.completedFuture(null);
        }
        return store.registry()
                .compareAndSet(SECTION, claim(CLAIM_LIFE), null)
                .thenCompose(claimed -> claimed ? build() : CompletableFuture.completedFuture(null));
    }

    /** Notes that the filter is up to date, whoever built it. */
    CompletableFuture<Void> notNeeded() {
        lastFailure = null;
        retryPause = FIRST_RETRY;
        return CompletableFuture.completedFuture(null);
    }

    Optional<Health.Problem> problem() {
        return Optional.ofNullable(lastFailure).map(why -> new Health.Problem(Health.Kind.FILTER_NOT_BUILT, why));
    }

    private CompletableFuture<Void> build() {
        long token = environment.newId();
        long began = environment.now();
        CompletableFuture<Void> built = store.filters()
                .begin(cache, token)
                .thenCompose(begun -> afterSettling())
                .thenComposeAsync(settled -> readAndStore(token), environment.executor());
        watch(built, began);
        return built.handle((none, failure) -> {
                    noteEnd(failure);
                    return Math.min(interval(), Math.max(SHORTEST_REST, REST_FACTOR * (environment.now() - began)));
                })
                .thenCompose(this::keepClaimFor);
    }

    /** A row that was inserted just before the build began may not have reached the database's replicas yet. */
    private CompletableFuture<Void> afterSettling() {
        CompletableFuture<Void> settled = new CompletableFuture<>();
        environment
                .scheduler()
                .schedule(
                        () -> settled.complete(null),
                        policies.settings().settle().toNanos());
        return settled;
    }

    private CompletableFuture<Void> readAndStore(long token) {
        KeyFilters filters = store.filters();
        int limit = (int) Math.min(MAX_KEYS, Runtime.getRuntime().maxMemory() / HEAP_PER_KEY);
        long[] hashes = new long[1_024];
        int count = 0;
        try (Stream<EntryKey> keys = allKeys.get()) {
            for (Iterator<EntryKey> each = keys.iterator(); each.hasNext(); ) {
                environment.lifecycle().checkOpen();
                if (count >= limit) {
                    throw new SeawallException("It has over " + limit + " keys. A filter takes " + MAX_KEYS
                            + " at most, and needs " + HEAP_PER_KEY + " bytes of maximum heap for each");
                }
                if (count == hashes.length) {
                    hashes = Arrays.copyOf(hashes, Math.min(limit, count + count / 2));
                }
                hashes[count++] = filters.hashOf(each.next());
            }
        }
        // Long enough for the next build to be noticed and to end.
        long life = Math.min(interval(), Lifetime.FOREVER / LIFE_IN_REBUILDS) * LIFE_IN_REBUILDS + CLAIM_LIFE;
        return filters.finish(cache, token, hashes, count, life);
    }

    private void noteEnd(@Nullable Throwable failure) {
        if (failure == null) {
            notNeeded();
        } else if (!environment.lifecycle().isClosed()) {
            Throwable cause = Futures.unwrap(failure);
            String why = "The filter of existing keys of cache " + SafeText.quote(cache)
                    + " could not be built, so keys that do not exist may be loaded: "
                    + SafeText.printable(cause.toString());
            lastFailure = why;
            log.warn(() -> why, cause);
            retryAt = environment.now() + retryPause;
            retryPause = Math.min(2 * retryPause, Math.max(FIRST_RETRY, interval()));
        }
    }

    /** Renews the claim during a build. One whose query hangs is given up, or no node would ever build again. */
    private void watch(CompletableFuture<?> build, long began) {
        Runnable renew = () -> {
            if (environment.now() - began >= LONGEST_BUILD) {
                build.completeExceptionally(new SeawallException("Its keys were not read within an hour"));
            } else if (!build.isDone() && !environment.lifecycle().isClosed()) {
                keepClaimFor(CLAIM_LIFE);
                watch(build, began);
            }
        };
        environment.scheduler().schedule(renew, CLAIM_LIFE / 3);
    }

    private CompletableFuture<Void> keepClaimFor(long life) {
        return store.registry().write(SECTION, List.of(claim(life)), false);
    }

    private FleetRegistry.Update claim(long life) {
        return new FleetRegistry.Update(cache, "", life);
    }

    private long interval() {
        return policies.settings().filterRebuild().toNanos();
    }
}
