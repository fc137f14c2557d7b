package io.seawall.redis.internal.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A {@code SCAN} or {@code HSCAN}, whose cursor is followed to its end. */
public interface Scan {
    String START = "0";

    /** Reads the page at a cursor, deals with its elements, and returns Redis's reply. */
    CompletableFuture<List<Object>> page(String cursor);

    static CompletableFuture<Void> run(Scan scan) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        scan.resume(START, done);
        return done;
    }

    static List<byte[]> elementsOf(List<Object> page) {
        return ((List<?>) page.get(1)).stream().map(byte[].class::cast).toList();
    }

    static boolean isLast(List<Object> page) {
        return cursorOf(page).equals(START);
    }

    private static String cursorOf(List<Object> page) {
        return new String((byte[]) page.get(0), US_ASCII);
    }

    private void resume(String cursor, CompletableFuture<Void> done) {
        CompletableFuture.completedFuture(cursor)
                .thenCompose(this::page)
                .thenApply(Scan::cursorOf)
                .whenComplete((next, failure) -> {
                    if (failure != null) {
                        done.completeExceptionally(failure);
                    } else if (next.equals(START)) {
                        done.complete(null);
                    } else {
                        resume(next, done);
                    }
                });
    }
}
