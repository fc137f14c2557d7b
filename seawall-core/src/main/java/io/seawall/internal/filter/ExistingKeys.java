package io.seawall.internal.filter;

import io.seawall.Health;
import io.seawall.internal.journal.Journal;
import io.seawall.internal.journal.JournaledStore;
import io.seawall.internal.policy.Policies;
import io.seawall.internal.stats.CacheCounters;
import io.seawall.internal.support.Environment;
import io.seawall.spi.EntryKey;
import io.seawall.spi.KeyFilters.Verdict;
import io.seawall.spi.StoreClient;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cache's filter of existing keys, as one node uses it. Whenever the filter may lack a key, reads pass. */
public final class ExistingKeys {
    private static final long LOOK_EVERY = Duration.ofSeconds(2).toNanos();

    private final String cache;
    private final StoreClient store;
    private final Journal journal;
    private final JournaledStore reads;
    private final Policies policies;
    private final CacheCounters counters;
    private final Environment environment;

    private volatile @Nullable FilterBuilder builder;

    /** A store may keep a filter in parts, so the next look goes where a read has found none. */
    private volatile @Nullable EntryKey unfiltered;

    public ExistingKeys(
            String cache,
            StoreClient store,
            JournaledStore reads,
            Journal journal,
            Policies policies,
            CacheCounters counters,
            Environment environment) {
        this.cache = cache;
        this.store = store;
        this.journal = journal;
        this.reads = reads;
        this.policies = policies;
        this.counters = counters;
        this.environment = environment;
    }

    /** Starts to use the filter, and to build it when that is due. Only the first call counts. */
    public synchronized void start(Supplier<Stream<EntryKey>> allKeys) {
        if (builder == null) {
            FilterBuilder first = new FilterBuilder(cache, allKeys, store, policies, environment);
            builder = first;
            environment.scheduler().execute(() -> buildIfDue(first));
        }
    }

    public boolean isOn() {
        return builder != null;
    }

    /** Returns whether the key surely does not exist. The future never fails. */
    public CompletableFuture<Boolean> denies(EntryKey key) {
        return reads.checkFilter(key).handle((verdict, failure) -> {
            if (failure != null) {
                return false;
            }
            if (verdict.equals(Verdict.UNKNOWN)) {
                unfiltered = key;
            }
            boolean denied = verdict.absent() && journal.isCompleteSince(verdict.begunAt());
            if (denied) {
                counters.deniedKeys.increment();
            }
            return denied;
        });
    }

    public Optional<Health.Problem> problem() {
        return Optional.ofNullable(builder).flatMap(FilterBuilder::problem);
    }

    private void buildIfDue(FilterBuilder own) {
        if (environment.lifecycle().isClosed()) {
            return;
        }
        EntryKey probe =
                Objects.requireNonNullElse(unfiltered, new EntryKey(cache, Long.toString(environment.newId())));
        unfiltered = null;
        store.filters()
                .check(probe)
                .thenCompose(verdict -> isDue(verdict.begunAt()) ? own.tryBuild() : own.notNeeded())
                .whenComplete((none, failure) -> environment.scheduler().schedule(() -> buildIfDue(own), LOOK_EVERY));
    }

    private boolean isDue(long begunAt) {
        return begunAt <= journal.lastLoss()
                || environment.now() - begunAt
                        >= policies.settings().filterRebuild().toNanos();
    }
}
