package io.seawall.shop.launcher;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** The shop's visitors. One failed request ends the run, and closing the crowd stops them all. */
final class Crowd implements AutoCloseable {
    static final int BUYERS_AT_ONCE = 48;

    private static final Duration SALE_LIMIT = Duration.ofMinutes(10);
    private static final Duration WATCH_PAUSE = Duration.ofMillis(10);
    private static final Duration BROWSE_PAUSE = Duration.ofMillis(25);

    private interface Visitor {
        void visit() throws IOException, InterruptedException;
    }

    private final ExecutorService threads = Executors.newFixedThreadPool(BUYERS_AT_ONCE + Fleet.NODES);
    private final List<NodeClient> nodes;
    private final Stop stop;

    Crowd(List<NodeClient> nodes, Stop stop) {
        this.nodes = nodes;
        this.stop = stop;
    }

    /** Each buyer opens both pages and then tries to buy, whatever they said. A watcher reloads each node's stock. */
    void rush(int buyers) {
        List<Visitor> visitors = new ArrayList<>();
        nodes.forEach(node -> visitors.add(() -> watch(node)));
        AtomicInteger next = new AtomicInteger();
        for (int i = 0; i < BUYERS_AT_ONCE; i++) {
            visitors.add(() -> {
                for (int buyer = next.getAndIncrement(); buyer < buyers; buyer = next.getAndIncrement()) {
                    NodeClient node = nodes.get(buyer % nodes.size());
                    node.viewProduct(Database.ON_SALE);
                    node.viewStock();
                    node.buy(buyer);
                }
            });
        }
        admit("the sale to end", SALE_LIMIT, visitors);
    }

    /** One visitor on each node reads often enough to keep the sale's product hot, and looks at others too. */
    void browse(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        List<Visitor> visitors = new ArrayList<>();
        nodes.forEach(node -> visitors.add(() -> {
            while (System.nanoTime() - end < 0) {
                node.viewProduct(Database.ON_SALE);
                node.viewStock();
                node.viewProduct(1 + ThreadLocalRandom.current().nextInt(Database.PRODUCTS));
                Thread.sleep(BROWSE_PAUSE.toMillis());
            }
        }));
        admit("the light crowd to leave", time.plusMinutes(1), visitors);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    /** Goes on well past the first "sold out", to see an old value if one comes back. */
    private static void watch(NodeClient node) throws IOException, InterruptedException {
        while (!node.viewStock()) {
            Thread.sleep(WATCH_PAUSE.toMillis());
        }
        long end = System.nanoTime() + Fleet.MAX_LAG.multipliedBy(2).toNanos();
        while (System.nanoTime() - end < 0) {
            Thread.sleep(WATCH_PAUSE.toMillis());
            node.viewStock();
        }
    }

    private void admit(String what, Duration limit, List<Visitor> visitors) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        AtomicInteger inside = new AtomicInteger(visitors.size());
        for (Visitor visitor : visitors) {
            threads.execute(() -> {
                try {
                    visitor.visit();
                    if (inside.decrementAndGet() == 0) {
                        done.complete(true);
                    }
                } catch (IOException | InterruptedException | RuntimeException e) {
                    done.completeExceptionally(e);
                }
            });
        }
        stop.await(what, limit, done);
    }
}
