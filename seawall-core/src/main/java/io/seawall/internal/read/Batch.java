package io.seawall.internal.read;

import io.seawall.BulkLoader;
import io.seawall.internal.support.TaskRunner;
import io.seawall.spi.EntryKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The source of a read of many keys. It collects the keys whose flights chose it, and loads them together as soon as
 * no other key is undecided. A key that waits for someone else's load is decided, so overlapping batches cannot
 * deadlock.
 */
final class Batch<K, V> implements Source<K> {
    private final CacheState cache;
    private final Origin<K, V> origin;
    private final BulkLoader<K, V> loader;
    private final TaskRunner runner;
    private final Permits permits;

    private List<Won<K>> won = new ArrayList<>();
    private int undecided;

    // Used by the reading thread alone: the reloads that one gathering starts go into one background batch.
    private boolean gathering;
    private @Nullable Batch<K, V> background;

    private record Won<K>(K key, EntryKey entry, Consumer<Outcome> done) {}

    Batch(CacheState cache, Origin<K, V> origin, BulkLoader<K, V> loader, TaskRunner runner, Permits permits) {
        this.cache = cache;
        this.origin = origin;
        this.loader = loader;
        this.runner = runner;
        this.permits = new SharedPermit(permits);
    }

    /** Runs an action that starts reads, and holds back loading until it has started them all. */
    void gather(Runnable startReads) {
        expect(1);
        gathering = true;
        try {
            startReads.run();
        } finally {
            gathering = false;
            if (background != null) {
                background.expect(-1);
                background = null;
            }
            expect(-1);
        }
    }

    @Override
    public Permits permits() {
        return permits;
    }

    @Override
    public synchronized void load(K key, EntryKey entry, Consumer<Outcome> done) {
        won.add(new Won<>(key, entry, done));
    }

    @Override
    public void expect(int keys) {
        List<Won<K>> ready;
        synchronized (this) {
            undecided += keys;
            if (undecided > 0 || won.isEmpty()) {
                return;
            }
            ready = won;
            won = new ArrayList<>();
            // Counts as undecided while it runs: the batch has one permit, so it makes one load at a time.
            undecided++;
        }
        runner.run(() -> report(ready, loadAll(ready)), refusal -> report(ready, key -> Outcome.refused(refusal)));
    }

    @Override
    public Source<K> inBackground() {
        if (background != null) {
            return background;
        }
        Batch<K, V> reloads =
                new Batch<>(cache, origin, loader, cache.environment().background(), cache.permits());
        if (gathering) {
            reloads.expect(1);
            background = reloads;
        }
        return reloads;
    }

    private Function<K, Outcome> loadAll(List<Won<K>> ready) {
        Set<K> keys = new LinkedHashSet<>();
        Set<EntryKey> entries = new HashSet<>();
        for (Won<K> each : ready) {
            keys.add(each.key);
            entries.add(each.entry);
        }
        return origin.loadAll(keys, entries, loader);
    }

    private void report(List<Won<K>> ready, Function<K, Outcome> outcomes) {
        ready.forEach(each -> each.done.accept(outcomes.apply(each.key)));
        expect(-1);
    }
}
