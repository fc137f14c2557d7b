package io.seawall.internal.memory;

import io.seawall.spi.FleetRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One node's way to the board of a {@link MemoryServer}. */
record MemoryRegistry(MemoryServer server, MemoryClient store) implements FleetRegistry {

    @Override
    public CompletableFuture<Long> version(String section) {
        return store.call(node -> server.board(node, section).version());
    }

    @Override
    public CompletableFuture<Section> read(String section) {
        return store.call(node ->
                server.board(node, section).read(server.now(), node.scheduler().nanoTime()));
    }

    @Override
    public CompletableFuture<Void> write(String section, List<Update> updates, boolean announce) {
        return store.call(node -> node).thenAccept(node -> {
            server.board(node, section).post(updates, server.now());
            if (announce) {
                server.tellOthers(node, notices -> notices.registryChanged(FleetRegistry.previewOf(updates)));
            }
        });
    }

    @Override
    public CompletableFuture<Boolean> compareAndSet(String section, Update update, @Nullable String expectedBody) {
        return store.call(node -> {
            boolean posted = server.board(node, section).compareAndSet(update, expectedBody, server.now());
            if (posted) {
                server.tellOthers(node, notices -> notices.registryChanged(List.of()));
            }
            return posted;
        });
    }
}
