package io.seawall.cli.fleet;

import io.seawall.Health;
import io.seawall.Seawall;
import io.seawall.admin.SafeText;
import io.seawall.cli.fleet.OperatorError.Kind;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.report.Json;
import io.seawall.internal.report.NodeReport;
import io.seawall.internal.support.Futures;
import io.seawall.redis.RedisStore;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.StoreClient;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** A connection to a fleet's Redis. It is a node without caches, so it follows the fleet and is not listed in it. */
public final class FleetLink implements AutoCloseable {
    private final String namespace;
    private final StoreClient store;
    private final Seawall node;

    private FleetLink(String uri, String namespace) {
        this.namespace = namespace;
        this.store = RedisStore.connect(uri).newClient();
        this.node = Seawall.builder()
                .store(() -> store)
                .settings(Map.of("namespace", namespace, "redis.timeout", "3s"))
                .build();
    }

    /** Connects, or throws {@link OperatorError}; for a namespace that is empty or unknown it lists those that exist. */
    public static FleetLink toExisting(String uri, String namespace) {
        FleetLink link = new FleetLink(uri, namespace.isEmpty() ? "-" : namespace);
        try {
            FleetRegistry board = link.store.registry();
            if (link.await(board.version(NodeReport.SECTION)) == 0
                    && link.await(board.version(RegistryWatcher.SECTION)) == 0) {
                String known = link.await(board.namespacesWith(NodeReport.SECTION)).stream()
                        .map(SafeText::quote)
                        .collect(Collectors.joining(", "));
                throw new OperatorError(
                        namespace.isEmpty() ? Kind.BAD_INPUT : Kind.NOT_FOUND,
                        (namespace.isEmpty()
                                        ? "Name the fleet with --namespace"
                                        : "No fleet has the namespace " + SafeText.quote(namespace))
                                + (known.isEmpty()
                                        ? ". No node has reported to this Redis lately; check --redis"
                                        : ". This Redis has: " + known));
            }
            return link;
        } catch (RuntimeException failure) {
            link.close();
            throw failure;
        }
    }

    public String namespace() {
        return namespace;
    }

    StoreClient store() {
        return store;
    }

    Seawall node() {
        return node;
    }

    long nanoTime() {
        return node.nanoTime();
    }

    Section read(String section) {
        return await(store.registry().read(section));
    }

    /** Returns a page's readable items, by name. */
    static <T> Map<String, T> postsOn(Section page, Class<T> type) {
        Map<String, T> items = new TreeMap<>();
        page.items().forEach((name, post) -> Json.read(post.body(), type).ifPresent(value -> items.put(name, value)));
        return items;
    }

    <T> T await(CompletableFuture<T> command) {
        try {
            return command.join();
        } catch (CompletionException failure) {
            throw new OperatorError(
                    Kind.UNREACHABLE,
                    node.health().problems().stream()
                            .filter(problem -> problem.kind() == Health.Kind.STORE_UNREACHABLE)
                            .map(Health.Problem::detail)
                            .findFirst()
                            .orElse("Redis failed: " + Futures.unwrap(failure).getMessage()));
        }
    }

    @Override
    public void close() {
        node.close();
    }
}
