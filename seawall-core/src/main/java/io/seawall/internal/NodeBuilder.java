package io.seawall.internal;

import io.seawall.Seawall;
import io.seawall.SettingsException;
import io.seawall.internal.codec.JacksonVersion;
import io.seawall.internal.memory.MemoryServer;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.internal.support.DaemonThreads;
import io.seawall.internal.support.Environment;
import io.seawall.internal.support.SystemScheduler;
import io.seawall.spi.Scheduler;
import io.seawall.spi.Store;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Node}, and makes whatever it was not given. */
public final class NodeBuilder implements Seawall.Builder {
    private static final int MAX_LOADER_THREADS = 256;

    private final List<Map<String, ?>> settings = new ArrayList<>();
    private @Nullable Store store;
    private @Nullable Executor executor;
    private @Nullable Scheduler scheduler;
    private RandomGenerator random = () -> ThreadLocalRandom.current().nextLong();
    private UnaryOperator<Runnable> contextCarrier = UnaryOperator.identity();

    @Override
    public Seawall.Builder store(Store store) {
        this.store = Objects.requireNonNull(store, "store");
        return this;
    }

    @Override
    public Seawall.Builder settings(Map<String, ?> settings) {
        this.settings.add(new LinkedHashMap<>(settings));
        return this;
    }

    @Override
    public Seawall.Builder executor(Executor executor) {
        this.executor = Objects.requireNonNull(executor, "executor");
        return this;
    }

    @Override
    public Seawall.Builder contextCarrier(UnaryOperator<Runnable> carrier) {
        this.contextCarrier = Objects.requireNonNull(carrier, "carrier");
        return this;
    }

    @Override
    public Seawall.Builder scheduler(Scheduler scheduler) {
        this.scheduler = Objects.requireNonNull(scheduler, "scheduler");
        return this;
    }

    @Override
    public Seawall.Builder random(RandomGenerator random) {
        this.random = Objects.requireNonNull(random, "random");
        return this;
    }

    @Override
    public Seawall build() {
        JacksonVersion.check(getClass().getClassLoader());
        LayeredSettings startup = startupSettings();
        List<Runnable> shutdown = new ArrayList<>();
        Scheduler clock = scheduler != null ? scheduler : newScheduler(shutdown);
        Environment environment =
                new Environment(clock, random, executor != null ? executor : newLoaderPool(shutdown), contextCarrier);
        Node node = new Node(store != null ? store : new MemoryServer(clock).connect(), startup, environment, shutdown);
        node.open();
        return node;
    }

    private LayeredSettings startupSettings() {
        try {
            LayeredSettings startup = LayeredSettings.ofAll(settings);
            if (store != null && store.isShared() && startup.namespace() == null) {
                throw new SettingsException("The setting 'namespace' is required with Redis, to keep this "
                        + "application's entries apart from others'. Set it to the application's name");
            }
            return startup;
        } catch (SettingsException refusal) {
            if (store != null) {
                store.close();
            }
            throw refusal;
        }
    }

    private static Scheduler newScheduler(List<Runnable> shutdown) {
        SystemScheduler scheduler = new SystemScheduler();
        shutdown.add(scheduler::close);
        return scheduler;
    }

    /** It needs no queue: loads already queue for their permits. */
    private static Executor newLoaderPool(List<Runnable> shutdown) {
        ExecutorService pool = new ThreadPoolExecutor(
                0,
                MAX_LOADER_THREADS,
                30,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                new DaemonThreads("seawall-loader"));
        shutdown.add(pool::shutdownNow);
        return pool;
    }
}
