package io.seawall.internal.memory;

import io.seawall.spi.Board;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One node's way to the board of a {@link MemoryServer}. */
record MemoryBoardAccess(MemoryServer server, MemoryStore store) implements Board {

    @Override
    public CompletableFuture<Long> version(String section) {
        return store.call(node -> server.board(node, section).version());
    }

    @Override
    public CompletableFuture<Page> read(String section) {
        return store.call(node ->
                server.board(node, section).read(server.now(), node.scheduler().nanoTime()));
    }

    @Override
    public CompletableFuture<Void> post(String section, List<Draft> drafts, boolean announce) {
        return store.call(node -> node).thenAccept(node -> {
            server.board(node, section).post(drafts, server.now());
            if (announce) {
                server.tellOthers(node, notices -> notices.boardChanged(Board.headlinesOf(drafts)));
            }
        });
    }

    @Override
    public CompletableFuture<Boolean> postIf(String section, Draft draft, @Nullable String expectedBody) {
        return store.call(node -> {
            boolean posted = server.board(node, section).postIf(draft, expectedBody, server.now());
            if (posted) {
                server.tellOthers(node, notices -> notices.boardChanged(List.of()));
            }
            return posted;
        });
    }
}
