package io.seawall.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.seawall.Health;
import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.spi.EntryKey;
import io.seawall.spi.StoreContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the primaries, from one server, a cluster or its Sentinels, and keeps a {@link Server} for each. Its state
 * changes only on the upkeep thread.
 *
 * <p>It stands in for Lettuce's cluster client, which hides which server replied and so whose clock a reply is on, and
 * which cannot reconnect to a node without also retrying commands.
 */
final class Topology {

    private static final Duration HEARTBEAT = Duration.ofSeconds(2);
    private static final Duration REDIRECT_PAUSE = Duration.ofMillis(50);
    private static final int BEATS_PER_REFRESH = 15;

    private final Client client;
    private final List<RedisURI> seeds;
    private final @Nullable Sentinels sentinels;
    private final KeyLayout layout;
    private final StoreContext node;
    private final Consumer<Predicate<EntryKey>> changesMayBeLost;
    private final Set<Server> redirecting = Collections.synchronizedSet(new HashSet<>());
    private final Map<String, Server> servers = new HashMap<>();
    private final AtomicBoolean refreshDue = new AtomicBoolean();

    private volatile @Nullable SlotMap slots;
    private volatile Throwable lastFailure =
            new SeawallException("Redis has not answered yet; check its address, or try again on a less busy machine");
    private volatile Runnable onNewPrimaries = () -> {};
    private long beats;

    Topology(
            Client client,
            List<RedisURI> seeds,
            KeyLayout layout,
            StoreContext node,
            Consumer<Predicate<EntryKey>> changesMayBeLost) {
        this.client = client;
        this.seeds = seeds;
        this.layout = layout;
        this.node = node;
        this.changesMayBeLost = changesMayBeLost;
        this.sentinels =
                seeds.get(0).getSentinels().isEmpty() ? null : new Sentinels(client, seeds.get(0), node, this::refresh);
    }

    /** Starts the upkeep. The future ends when a first attempt has been made on every primary. */
    CompletableFuture<Void> start() {
        if (sentinels != null) {
            sentinels.start();
        }
        client.schedule(this::beat, HEARTBEAT);
        return refresh()
                .thenCompose(found -> Futures.all(
                        found.primaries().stream().map(Server::connection).toList()));
    }

    /** Returns the last known map, or throws if Redis has never been reached. */
    SlotMap slots() {
        SlotMap known = slots;
        if (known == null) {
            throw new SeawallException("Redis has not been reached: " + lastFailure.getMessage(), lastFailure);
        }
        return known;
    }

    /** Returns how many primaries there are, or zero if Redis has never been reached. */
    int primaryCount() {
        SlotMap known = slots;
        return known == null ? 0 : known.primaries().size();
    }

    boolean isCluster() {
        SlotMap known = slots;
        return known != null && known.isCluster();
    }

    /** Returns the map as Redis has it now. */
    CompletableFuture<SlotMap> refresh() {
        CompletableFuture<SlotMap> asked = sentinels != null
                ? sentinels.primary().thenApplyAsync(primary -> adopt(SlotMap.standalone(server(primary))), client)
                : CompletableFuture.supplyAsync(this::askServers, client).thenCompose(map -> map);
        return asked.whenComplete((found, failure) -> {
            if (failure != null) {
                lastFailure = Futures.unwrap(failure);
            }
        });
    }

    /** Hears that a server has redirected a key for good. It may be a deposed primary, whose last changes are lost. */
    void movedFrom(Server server) {
        synchronized (redirecting) {
            if (redirecting.add(server)) {
                doubt(server);
            }
        }
        suspect();
    }

    List<Health.Problem> problems() {
        SlotMap known = slots;
        if (known == null) {
            return List.of(new Health.Problem(Health.Kind.STORE_UNREACHABLE, String.valueOf(lastFailure.getMessage())));
        }
        List<Health.Problem> problems = new ArrayList<>();
        known.primaries().forEach(server -> server.problem().ifPresent(problems::add));
        if (sentinels != null) {
            sentinels.problem().ifPresent(problems::add);
        }
        if (!known.coversEveryKey()) {
            problems.add(
                    new Health.Problem(Health.Kind.STORE_UNREACHABLE, "Some slots of the cluster have no primary"));
        }
        return problems;
    }

    /** Has the map refreshed soon, once for a whole burst of calls. */
    void suspect() {
        if (refreshDue.compareAndSet(false, true)) {
            client.schedule(
                    () -> {
                        refreshDue.set(false);
                        refresh();
                    },
                    REDIRECT_PAUSE);
        }
    }

    /** Returns the server that another one has redirected to. */
    CompletableFuture<Server> serverAt(Server from, String host, int port) {
        return CompletableFuture.supplyAsync(() -> server(RedisUris.at(from.uri(), host, port)), client);
    }

    /** Returns where to subscribe: a cluster passes each notice to all of its nodes. */
    CompletableFuture<Server> anyPrimary() {
        SlotMap known = slots;
        return (known == null ? refresh() : CompletableFuture.completedFuture(known))
                .thenApplyAsync(map -> anyAnswering(map.primaries()).orElseGet(() -> anyOf(map.primaries())), client);
    }

    boolean isPrimary(Server server) {
        return slots().primaries().contains(server);
    }

    /** Sets the one task that runs, on the upkeep thread, whenever keys have changed hands. */
    void onNewPrimaries(Runnable task) {
        onNewPrimaries = task;
    }

    private void beat() {
        client.schedule(this::beat, HEARTBEAT);
        boolean troubled = !servers.values().stream().allMatch(Server::isAnswering);
        if (slots == null || (isCluster() && (troubled || ++beats % BEATS_PER_REFRESH == 0))) {
            refresh();
        }
        // Queued behind the refresh, which would otherwise find every server with a heartbeat unanswered.
        client.execute(() -> servers.values().forEach(Server::beat));
    }

    /** Asks one server that is answering or, failing that, every address that is known. */
    private CompletableFuture<SlotMap> askServers() {
        SlotMap known = slots;
        if (known != null && !known.isCluster()) {
            return CompletableFuture.completedFuture(known);
        }
        List<Server> asked = anyAnswering(known == null ? List.of() : known.primaries())
                .map(List::of)
                .orElseGet(
                        () -> Stream.concat(seeds.stream(), known == null ? Stream.empty() : known.members().stream())
                                .map(this::server)
                                .distinct()
                                .toList());
        return Futures.firstOf(asked.stream().map(this::ask).toList()).thenApplyAsync(map -> adopt(map.get()), client);
    }

    /** Returns the means to make the server's map, since making one connects to its primaries. */
    private CompletableFuture<Supplier<SlotMap>> ask(Server server) {
        CompletableFuture<Boolean> clustered = isCluster()
                ? CompletableFuture.completedFuture(true)
                : server.connection().thenCompose(this::isClustered);
        return client.within(Client.UPKEEP_TIMEOUT, clustered.thenCompose(cluster -> {
            if (cluster) {
                return readSlots(server);
            }
            if (seeds.size() > 1) {
                // Nodes that each took the first to answer would not see each other's changes.
                throw new SeawallException("Several hosts stand for a cluster, and " + RedisUris.nameOf(server.uri())
                        + " is not part of one. Name one server, or use redis-sentinel://");
            }
            return CompletableFuture.completedFuture(() -> SlotMap.standalone(server));
        }));
    }

    /** Only a cluster refuses keys from two slots. Unlike INFO or CLUSTER, asking this way needs no further right. */
    private CompletableFuture<Boolean> isClustered(Connection connection) {
        CommandArgs<byte[], byte[]> keys = Connection.args().addKeys(layout.keysInDifferentSlots());
        return connection.list(CommandType.MGET, keys).thenApply(reply -> false).exceptionallyCompose(failure -> {
            String error = ErrorReplies.textOf(failure);
            return error.startsWith("CROSSSLOT") || error.startsWith("CLUSTERDOWN")
                    ? CompletableFuture.completedFuture(true)
                    : CompletableFuture.failedFuture(failure);
        });
    }

    private CompletableFuture<Supplier<SlotMap>> readSlots(Server server) {
        return server.connection()
                .thenCompose(connection ->
                        connection.list(CommandType.CLUSTER, Connection.args().add("SLOTS")))
                .thenApply(ranges -> {
                    if (ranges.isEmpty()) {
                        throw new SeawallException(
                                RedisUris.nameOf(server.uri()) + " knows of no slots in its cluster");
                    }
                    return () -> SlotMap.cluster(ranges, server.uri(), this::server);
                });
    }

    private SlotMap adopt(SlotMap found) {
        SlotMap before = slots;
        if (before != null && !before.hasSameOwners(found)) {
            Predicate<EntryKey> moved = key -> before.ownerOf(layout.keyOf(key)) != found.ownerOf(layout.keyOf(key));
            // Before, so that no read finds the new primary first; after, for changes that the old one took meanwhile.
            changesMayBeLost.accept(moved);
            slots = found;
            changesMayBeLost.accept(moved);
            onNewPrimaries.run();
        }
        slots = found;
        redirecting.clear();
        for (Server server : List.copyOf(servers.values())) {
            if (!found.primaries().contains(server)) {
                servers.values().remove(server);
                // It may own no slot yet, but be answering for keys that are moving to it.
                client.schedule(server::close, Client.UPKEEP_TIMEOUT);
            }
        }
        return found;
    }

    private void doubt(Server server) {
        SlotMap known = slots;
        if (known != null) {
            changesMayBeLost.accept(key -> known.ownerOf(layout.keyOf(key)) == server);
        }
    }

    private static Optional<Server> anyAnswering(List<Server> among) {
        List<Server> answering = among.stream().filter(Server::isAnswering).toList();
        return answering.isEmpty() ? Optional.empty() : Optional.of(anyOf(answering));
    }

    private static Server anyOf(List<Server> among) {
        return among.get(ThreadLocalRandom.current().nextInt(among.size()));
    }

    private Server server(RedisURI uri) {
        return servers.computeIfAbsent(RedisUris.nameOf(uri), name -> new Server(client, uri, node, this::doubt));
    }
}
