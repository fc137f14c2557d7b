package io.seawall.internal.read;

import io.seawall.internal.support.TaskRunner;
import io.seawall.spi.EntryKey;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The source of a read of one key.
 *
 * @param call calls the loader
 * @param runner where it is called
 * @param background where a background reload would call it
 */
record SingleSource<K>(
        CacheState cache,
        LoaderCall<K> call,
        TaskRunner runner,
        Supplier<TaskRunner> background,
        Permits permits,
        OptionalLong snapshotTime)
        implements Source<K> {

    /** A loader, blocking or not, bound to its options. */
    @FunctionalInterface
    interface LoaderCall<K> {
        void run(K key, EntryKey entry, Consumer<Outcome> done);
    }

    @Override
    public void load(K key, EntryKey entry, Consumer<Outcome> done) {
        runner.run(() -> call.run(key, entry, done), refusal -> done.accept(Outcome.refused(refusal)));
    }

    @Override
    public Source<K> inBackground() {
        // Another thread is outside any load that the caller is nested in, but the loader may take its snapshot along.
        return new SingleSource<>(cache, call, background.get(), background, cache.permits(), snapshotTime);
    }
}
