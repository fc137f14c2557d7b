package io.seawall.cli.fleet;

import io.seawall.Health;
import io.seawall.Seawall;
import io.seawall.cli.fleet.OperatorError.Kind;
import io.seawall.internal.NodeView;
import io.seawall.internal.fleet.BoardWatcher;
import io.seawall.internal.ops.Json;
import io.seawall.internal.ops.NodeReport;
import io.seawall.internal.support.Futures;
import io.seawall.internal.support.Text;
import io.seawall.redis.RedisStore;
import io.seawall.spi.Board;
import io.seawall.spi.Board.Page;
import io.seawall.spi.Store;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/** A connection to a fleet's Redis. It is a node without caches, so it follows the fleet and is not listed in it. */
public final class FleetLink implements AutoCloseable {
    private final String namespace;
    private final Store store;
    private final Seawall node;

    private FleetLink(String uri, String namespace) {
        this.namespace = namespace;
        this.store = RedisStore.connect(uri);
        this.node = Seawall.builder()
                .store(store)
                .settings(Map.of("namespace", namespace, "redis.timeout", "3s"))
                .build();
    }

    /** Connects, or throws {@link OperatorError}; for a namespace that is empty or unknown it lists those that exist. */
    public static FleetLink toExisting(String uri, String namespace) {
        FleetLink link = new FleetLink(uri, namespace.isEmpty() ? "-" : namespace);
        try {
            Board board = link.store.board();
            if (link.await(board.version(NodeReport.SECTION)) == 0
                    && link.await(board.version(BoardWatcher.SECTION)) == 0) {
                String known = link.await(board.namespacesWith(NodeReport.SECTION)).stream()
                        .map(Text::quote)
                        .collect(Collectors.joining(", "));
                throw new OperatorError(
                        namespace.isEmpty() ? Kind.BAD_INPUT : Kind.NOT_FOUND,
                        (namespace.isEmpty()
                                        ? "Name the fleet with --namespace"
                                        : "No fleet has the namespace " + Text.quote(namespace))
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

    Store store() {
        return store;
    }

    Seawall node() {
        return node;
    }

    long nanoTime() {
        return NodeView.of(node).scheduler().nanoTime();
    }

    Page read(String section) {
        return await(store.board().read(section));
    }

    /** Returns a page's readable posts, by name. */
    static <T> Map<String, T> postsOn(Page page, Class<T> type) {
        Map<String, T> posts = new TreeMap<>();
        page.posts().forEach((name, post) -> Json.read(post.body(), type).ifPresent(value -> posts.put(name, value)));
        return posts;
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
