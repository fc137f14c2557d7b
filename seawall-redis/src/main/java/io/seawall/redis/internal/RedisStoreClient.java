package io.seawall.redis.internal;

import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.seawall.Health;
import io.seawall.SettingsException;
import io.seawall.redis.internal.connection.Client;
import io.seawall.redis.internal.connection.Futures;
import io.seawall.redis.internal.connection.RedisUris;
import io.seawall.redis.internal.entry.Entries;
import io.seawall.redis.internal.entry.ReadGatherer;
import io.seawall.redis.internal.entry.RedisReplicas;
import io.seawall.redis.internal.fleet.RedisReadCounts;
import io.seawall.redis.internal.fleet.RedisRegistry;
import io.seawall.redis.internal.format.KeyLayout;
import io.seawall.redis.internal.format.PubSubChannel;
import io.seawall.redis.internal.topology.Namespace;
import io.seawall.redis.internal.topology.Router;
import io.seawall.redis.internal.topology.Subscription;
import io.seawall.redis.internal.topology.Sweep;
import io.seawall.redis.internal.topology.Topology;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import io.seawall.spi.ReadCounts;
import io.seawall.spi.Replicas;
import io.seawall.spi.StoreClient;
import io.seawall.spi.StoreContext;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One node's connections to Redis. */
public final class RedisStoreClient implements StoreClient {
    private static final Duration OPEN_WAIT = Duration.ofSeconds(4);

    /** Keeps one command from holding up Redis's other clients for long. */
    private static final int MAX_KEYS_PER_READ = 1_000;

    private final List<RedisURI> seeds;
    private final SslOptions ssl;
    private volatile @Nullable Opened opened;
    private boolean closed;

    private record Opened(
            StoreContext context, Namespace namespace, Entries entries, ReadGatherer reads, Subscription pubSub) {}

    public RedisStoreClient(List<RedisURI> seeds, SslOptions ssl) {
        this.seeds = seeds;
        this.ssl = ssl;
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public void open(StoreContext context) {
        Futures.await(start(context), OPEN_WAIT);
    }

    private synchronized CompletableFuture<Void> start(StoreContext context) {
        if (opened != null || closed) {
            throw new IllegalStateException("A store client is opened once");
        }
        String hotStore = context.hotStoreUri();
        List<RedisURI> hotSeeds = hotStore == null ? null : parseHotStore(hotStore);
        KeyLayout layout = new KeyLayout(context.namespace());
        PubSubChannel channel = new PubSubChannel(layout, seeds.get(0).getDatabase(), new SecureRandom().nextLong());
        Client client = new Client(ssl);
        Topology topology = new Topology(client, seeds, layout, context, context.listener()::changesMayBeLost);
        Router router = new Router(client, topology, context::timeout);
        Topology hotTopology =
                hotSeeds == null ? null : new Topology(client, hotSeeds, layout, context, neverChanged -> {});
        Router replicaRouter = hotTopology == null ? router : new Router(client, hotTopology, context::timeout);
        Namespace namespace = new Namespace(client, layout, channel, router, replicaRouter);
        Entries entries = new Entries(router, channel);
        Subscription subscription = new Subscription(client, topology, channel, context);
        opened = new Opened(context, namespace, entries, new ReadGatherer(client, entries), subscription);
        return CompletableFuture.allOf(
                topology.start(),
                hotTopology == null ? CompletableFuture.completedFuture(null) : hotTopology.start(),
                subscription.subscribe());
    }

    @Override
    public CompletableFuture<Entry> read(EntryKey key) {
        // A cluster refuses a command whose keys lie in different slots.
        return namespace().topology().isCluster()
                ? entries().read(keyOf(key))
                : opened().reads().read(keyOf(key));
    }

    @Override
    public List<CompletableFuture<Entry>> readAll(List<EntryKey> keys) {
        if (namespace().topology().isCluster()) {
            return keys.stream().map(this::read).toList();
        }
        List<CompletableFuture<Entry>> replies = new ArrayList<>(keys.size());
        for (int from = 0; from < keys.size(); from += MAX_KEYS_PER_READ) {
            List<EntryKey> batch = keys.subList(from, Math.min(from + MAX_KEYS_PER_READ, keys.size()));
            CompletableFuture<List<Entry>> reply =
                    entries().readTogether(batch.stream().map(this::keyOf).toList());
            for (int i = 0; i < batch.size(); i++) {
                int index = i;
                replies.add(reply.thenApply(found -> found.get(index)));
            }
        }
        return replies;
    }

    @Override
    public CompletableFuture<Entry> peek(EntryKey key) {
        return entries().peek(keyOf(key));
    }

    @Override
    public CompletableFuture<Entry> acquire(EntryKey key, long token, long seenId, Lease replaced) {
        return entries().acquire(keyOf(key), token, seenId, replaced);
    }

    @Override
    public CompletableFuture<Boolean> renew(EntryKey key, long token) {
        return entries().renew(keyOf(key), token);
    }

    @Override
    public CompletableFuture<Entry> fill(EntryKey key, long token, Payload payload, Lifetime lifetime) {
        return entries().fill(keyOf(key), token, payload, lifetime);
    }

    @Override
    public CompletableFuture<Void> release(EntryKey key, long token, Lease.Release reason) {
        return entries().release(keyOf(key), token, reason);
    }

    @Override
    public CompletableFuture<Void> invalidate(EntryKey key, long settle) {
        return entries().invalidate(keyOf(key), settle);
    }

    @Override
    public CompletableFuture<Void> put(EntryKey key, long id, Payload payload, Lifetime lifetime, long settle) {
        StoreContext context = opened().context();
        long deadline = context.scheduler().nanoTime() + context.timeout().toNanos();
        return entries().put(keyOf(key), id, payload, lifetime, settle, deadline);
    }

    @Override
    public CompletableFuture<Void> clear(String cache) {
        return Sweep.clear(namespace(), cache);
    }

    @Override
    public FleetRegistry registry() {
        return new RedisRegistry(this::namespace);
    }

    @Override
    public ReadCounts readCounts() {
        return new RedisReadCounts(this::namespace);
    }

    @Override
    public Replicas replicas() {
        return new RedisReplicas(this::namespace);
    }

    @Override
    public List<Health.Problem> problems() {
        Namespace namespace = namespace();
        List<Health.Problem> problems = new ArrayList<>(namespace.topology().problems());
        opened().pubSub().problem().ifPresent(problems::add);
        if (namespace.hasHotStore()) {
            for (Health.Problem problem : namespace.replicaTopology().problems()) {
                problems.add(new Health.Problem(Health.Kind.HOT_STORE_FAILING, problem.detail()));
            }
        }
        return problems;
    }

    @Override
    public void close() {
        Opened open;
        synchronized (this) {
            open = closed ? null : opened;
            closed = true;
        }
        if (open != null) {
            open.namespace().client().close();
        }
    }

    @Override
    public String toString() {
        return RedisUris.nameOfStore(seeds);
    }

    private static List<RedisURI> parseHotStore(String text) {
        try {
            return RedisUris.copy(RedisUris.parse(text));
        } catch (SettingsException refusal) {
            throw new SettingsException("The setting 'hot-store.uri' is refused. " + refusal.getMessage());
        }
    }

    private byte[] keyOf(EntryKey key) {
        return namespace().layout().keyOf(key);
    }

    private Namespace namespace() {
        return opened().namespace();
    }

    private Entries entries() {
        return opened().entries();
    }

    private Opened opened() {
        Opened open = opened;
        if (open == null) {
            throw new IllegalStateException("The store is not open. Give it to Seawall.builder().store(...).");
        }
        return open;
    }
}
