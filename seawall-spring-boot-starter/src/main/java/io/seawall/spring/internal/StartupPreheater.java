package io.seawall.spring.internal;

import io.seawall.Loader;
import io.seawall.PreheatReport;
import io.seawall.Seawall;
import io.seawall.admin.SafeText;
import io.seawall.spring.internal.annotations.Preheating;
import io.seawall.spring.internal.caching.LoadedCache;
import io.seawall.spring.internal.caching.SpringCache;
import io.seawall.spring.internal.caching.SpringCaches;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Loads pinned and listed keys before the application reports ready. Neither a failure nor a delay stops it starting. */
public final class StartupPreheater {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private final Seawall node;
    private final Preheating preheating;
    private final Set<String> loaded = new HashSet<>();
    private final List<Runnable> lists = new ArrayList<>();
    private Map<String, String> whyNoLoader = Map.of();

    public StartupPreheater(Seawall node, Preheating preheating) {
        this.node = node;
        this.preheating = preheating;
    }

    /** Gives a cache its loader, and notes keys to load. */
    public <K> void add(
            SpringCaches caches,
            String name,
            Class<K> keyType,
            Loader<K, ?> loader,
            Supplier<? extends Collection<? extends K>> keys) {
        SpringCache spring = caches.find(name);
        if (spring == null) {
            LOG.log(
                    Level.WARNING,
                    "The Preheat bean of cache " + SafeText.quote(name)
                            + " is not used, as Seawall protects no cache of that name");
            return;
        }
        LoadedCache<K> cache = preheating.withLoader(spring, keyType, loader);
        loaded.add(spring.setup().declaredName());
        lists.add(() -> {
            try {
                log(name, cache.preheat(keys.get()));
            } catch (RuntimeException failure) {
                LOG.log(
                        Level.WARNING,
                        "The listed keys of cache " + SafeText.quote(name) + " were not preheated",
                        failure);
            }
        });
    }

    /** Gives each cache that has no loader yet its {@code @Cacheable} method, where that is safe. */
    public void addCachedMethods(SpringCaches caches, ConfigurableListableBeanFactory beans) {
        whyNoLoader = preheating.addMethodLoaders(loaded, caches, beans);
        whyNoLoader.forEach((cache, reason) -> LOG.log(
                Level.DEBUG,
                () -> "Cache " + SafeText.quote(cache) + " needs a Preheat bean to be preheated, because " + reason));
    }

    public void run(Duration limit) throws InterruptedException {
        Set<String> unloaded = new TreeSet<>(node.admin().cachesWithPinsButNoLoader());
        // The node knows only the caches that have been made, and some are made for each tenant.
        whyNoLoader.keySet().stream()
                .filter(cache -> !node.admin().cacheNames().contains(cache) && hasPins(cache))
                .forEach(unloaded::add);
        for (String cache : unloaded) {
            LOG.log(
                    Level.WARNING,
                    "The pinned keys of cache " + SafeText.quote(cache) + " are not preheated, because "
                            + whyNoLoader.getOrDefault(cache, "it has no loader") + ". Declare a Preheat bean for it");
        }
        FutureTask<Object> work = new FutureTask<>(() -> {
            lists.forEach(Runnable::run);
            return node.admin().pinnedKeysTried().get();
        });
        Thread thread = new Thread(null, work, "seawall-preheat", 0, false);
        thread.setContextClassLoader(Thread.currentThread().getContextClassLoader());
        thread.setDaemon(true);
        thread.start();
        try {
            work.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException slow) {
            LOG.log(
                    Level.WARNING,
                    "Preheating goes on in the background, as it took over " + limit.toMillis()
                            + " ms. Raise seawall.preheat-timeout to wait for it");
        } catch (ExecutionException failed) {
            LOG.log(Level.WARNING, "Preheating failed; keys will load as they are read", failed.getCause());
        }
    }

    private boolean hasPins(String cache) {
        return node.admin().settingsOf(cache).stream()
                .anyMatch(setting ->
                        setting.name().equals("hot.keys") && !setting.value().isEmpty());
    }

    private static void log(String cache, PreheatReport<?> report) {
        Map.Entry<?, Throwable> first =
                report.failures().entrySet().stream().findFirst().orElse(null);
        if (first != null) {
            LOG.log(
                    Level.WARNING,
                    report.failures().size() + " of " + report.total() + " keys of cache " + SafeText.quote(cache)
                            + " were not preheated, such as " + SafeText.quote(String.valueOf(first.getKey())),
                    first.getValue());
        }
    }
}
