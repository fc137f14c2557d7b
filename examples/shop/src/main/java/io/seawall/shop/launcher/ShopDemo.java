package io.seawall.shop.launcher;

import static io.seawall.shop.launcher.Outcome.format;

import io.seawall.testing.RedisServer;
import java.net.URI;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;

/** Starts the servers, plays the sale, prints the results and cleans up. */
final class ShopDemo {
    private final Options options;
    private final Stop stop;
    private final Consumer<String> out;

    ShopDemo(Options options, Stop stop, Consumer<String> out) {
        this.options = options;
        this.stop = stop;
        this.out = out;
    }

    Outcome run() throws Exception {
        String runId = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        // Whatever runs beside the shop belongs in this list, so that it ends with it.
        try (Database database = options.jdbc == null ? Database.start(runId) : Database.at(options.jdbc, runId);
                RedisServer redis = RedisServer.start();
                Fleet fleet = new Fleet(out)) {
            database.stock(options.items);
            out.accept(format("Starting a Spring Boot shop on %d JVMs ...\n\n", Fleet.NODES));
            List<URI> addresses = fleet.start(redis.port(), database, stop);
            addresses.forEach(address -> out.accept("  Shop      " + address + "/products/" + Database.ON_SALE + "\n"));
            out.accept("  Redis     " + redis.uri() + ", namespace shop\n");
            out.accept("  Database  " + database.productName() + ", tables " + database.tablePrefix() + "*\n\n");
            return play(addresses.stream().map(NodeClient::new).toList(), database);
        }
    }

    private Outcome play(List<NodeClient> nodes, Database database) throws Exception {
        try (Crowd crowd = new Crowd(nodes, stop)) {
            out.accept(format(
                    "%,d buyers, %d at a time, come for %,d items ...\n",
                    options.buyers, Crowd.BUYERS_AT_ONCE, options.items));
            long start = System.nanoTime();
            crowd.rush(options.buyers);
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            List<NodeClient.Tally> tallies = new ArrayList<>();
            for (NodeClient node : nodes) {
                tallies.add(node.tally());
            }
            Outcome outcome = new Outcome(options.items, took, database.ledger(), tallies);
            out.accept(outcome.report());
            outcome.check();
            if (options.staySeconds > 0) {
                out.accept(format("\nOpen for %,d s more, with a light crowd. Ctrl-C ends it.\n", options.staySeconds));
                crowd.browse(Duration.ofSeconds(options.staySeconds));
            }
            return outcome;
        }
    }
}
