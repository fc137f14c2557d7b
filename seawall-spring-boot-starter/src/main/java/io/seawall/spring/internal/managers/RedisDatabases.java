package io.seawall.spring.internal.managers;

import io.seawall.admin.TextForms;
import io.seawall.spi.Store;
import io.seawall.spring.internal.caching.SpringCaches;
import io.seawall.spring.internal.config.ConnectionFactories;
import io.seawall.spring.internal.config.MainFactory;
import io.seawall.spring.internal.config.NoOwnNodeCondition;
import io.seawall.spring.internal.config.RedisAddress;
import io.seawall.spring.internal.redisnames.NameWatcher;
import io.seawall.spring.internal.redisnames.RedisNames;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Tells which of the application's connection factories lead to the Redis database that the node uses. */
final class RedisDatabases implements AutoCloseable {
    private final ConfigurableListableBeanFactory beans;
    private final Environment environment;
    private final Supplier<SpringCaches> caches;
    private final boolean mirroring;
    private final NameWatcher watcher = new NameWatcher(this::namesOn);
    private final Map<RedisConnectionFactory, Place> places = new ConcurrentHashMap<>();
    private volatile @Nullable RedisNames names;
    private volatile @Nullable String namespace;

    /**
     * Where a factory leads.
     *
     * @param address null if it cannot be read
     * @param main whether the node took its address from this factory, or would have
     * @param nodes whether that is the node's database
     */
    private record Place(@Nullable RedisAddress address, boolean main, boolean nodes) {}

    RedisDatabases(
            ConfigurableListableBeanFactory beans,
            Environment environment,
            Supplier<SpringCaches> caches,
            boolean mirroring) {
        this.beans = beans;
        this.environment = environment;
        this.caches = caches;
        this.mirroring = mirroring;
    }

    SpringCaches caches() {
        return caches.get();
    }

    NameWatcher watcher() {
        return watcher;
    }

    String namespace() {
        String known = namespace;
        if (known == null) {
            known = setting("namespace");
            namespace = known;
        }
        return known;
    }

    /** Boot's manager on the main factory follows the node, whose store the application may have chosen. */
    Optional<String> refusalOf(RedisConnectionFactory factory, boolean bootsManager) {
        Place place = placeOf(factory);
        if (place.nodes || (bootsManager && place.main)) {
            return Optional.empty();
        }
        return Optional.of(
                place.address == null
                        ? "Seawall cannot tell which Redis its "
                                + factory.getClass().getName() + " connects to"
                        : "it uses " + place.address + ", which is not where Seawall keeps its entries");
    }

    /** Returns null if deletes are not mirrored on this factory's database. */
    @Nullable
    RedisNames openNames(RedisConnectionFactory factory) {
        Place place = placeOf(factory);
        if (!mirroring || !place.nodes || place.address == null) {
            return null;
        }
        SpringCaches all = caches();
        String fleet = namespace();
        Duration deadline = TextForms.duration(setting("redis.timeout"));
        // The name of a store that the application has made does not show its database.
        boolean holdsEntries = NoOwnNodeCondition.heldIn(beans) && beans.getBeanNamesForType(Store.class).length == 0;
        synchronized (this) {
            if (names == null) {
                names = new RedisNames(all, fleet, factory, place.address.store(), deadline, holdsEntries);
            }
            return names;
        }
    }

    @Override
    public synchronized void close() {
        if (names != null) {
            names.close();
        }
    }

    private @Nullable RedisNames namesOn(RedisConnectionFactory factory) {
        RedisNames open = names;
        return open != null && placeOf(factory).nodes ? open : null;
    }

    /** Takes no lock, since it may create beans. */
    @SuppressWarnings("ReferenceEquality") // The very bean.
    private Place placeOf(RedisConnectionFactory factory) {
        Place place = places.get(factory);
        if (place == null) {
            String store = caches().node().admin().storeName();
            Optional<RedisConnectionFactory> main = MainFactory.in(beans);
            Optional<RedisAddress> nodes = main.flatMap(this::addressOf).filter(each -> each.isNamedBy(store));
            Optional<RedisAddress> address = addressOf(factory);
            place = new Place(
                    address.orElse(null),
                    main.orElse(null) == factory,
                    address.filter(own -> nodes.map(own::isSameDatabaseAs).orElseGet(() -> own.isNamedBy(store)))
                            .isPresent());
            places.put(factory, place);
        }
        return place;
    }

    private Optional<RedisAddress> addressOf(RedisConnectionFactory factory) {
        return ConnectionFactories.addressOf(factory, beans, environment);
    }

    private String setting(String name) {
        return Managers.nodeSetting(caches().node(), name);
    }
}
