package io.seawall.internal.memory;

import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Previews;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One node's access to the fleet registry of a {@link MemoryServer}. */
record MemoryRegistry(MemoryServer server, MemoryClient store) implements FleetRegistry {

    @Override
    public CompletableFuture<Long> version(String section) {
        return store.call(node -> server.section(node, section).version());
    }

    @Override
    public CompletableFuture<Section> read(String section) {
        return store.call(node -> server.section(node, section)
                .read(server.now(), node.scheduler().nanoTime()));
    }

    @Override
    public CompletableFuture<Section> read(String section, Set<String> names) {
        return store.call(node -> server.section(node, section)
                .read(names, server.now(), node.scheduler().nanoTime()));
    }

    @Override
    public CompletableFuture<Integer> size(String section) {
        return store.call(node -> server.section(node, section).size(server.now()));
    }

    @Override
    public CompletableFuture<Optional<Set<String>>> changedBetween(long from, long to) {
        return store.call(node -> server.section(node, WATCHED).changedBetween(from, to));
    }

    @Override
    public CompletableFuture<Void> write(String section, List<Update> updates, boolean announce) {
        return store.call(node -> node).thenAccept(node -> {
            server.section(node, section).write(updates, server.now());
            if (announce) {
                List<Update> preview = Previews.of(updates);
                server.tellOthers(node, listener -> listener.registryChanged(preview));
            }
        });
    }

    @Override
    public CompletableFuture<Boolean> compareAndSet(String section, Update update, @Nullable String expectedBody) {
        return store.call(node -> {
            boolean written = server.section(node, section).compareAndSet(update, expectedBody, server.now());
            if (written) {
                server.tellOthers(node, listener -> listener.registryChanged(List.of()));
            }
            return written;
        });
    }
}
