package io.seawall.shop.launcher;

import io.seawall.shop.launcher.NodeClient.ReadCounts;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** What was measured in one sale. */
record Outcome(int items, Duration took, Database.Ledger ledger, List<ReadCounts> nodes) {

    /** Throws unless exactly the stock was sold, and no node showed stock for longer than Seawall allows. */
    void check() {
        if (sum(ReadCounts::sales) != items
                || ledger.orders() != items
                || ledger.buyers() != items
                || ledger.remaining() != 0) {
            throw new IllegalStateException("The orders do not match the stock");
        }
        // The promise counts from the eviction's return to a read's start, so a slow machine cannot break it.
        if (max(ReadCounts::lastInStockAskedAt) - max(ReadCounts::lastSaleConfirmedAt) > Fleet.MAX_LAG.toMillis()) {
            throw new IllegalStateException("A node showed stock more than max-lag after the last sale");
        }
    }

    String report() {
        return sales() + soldOut() + reads();
    }

    private String sales() {
        return format(
                """

                Sales
                  %,d buyers in %.1f s: %,d got an item, and %,d were told "sold out".
                  The database has %,d orders from %,d buyers, and %,d of %,d items left.
                """,
                sum(ReadCounts::buys),
                took.toMillis() / 1e3,
                sum(ReadCounts::sales),
                sum(ReadCounts::buys) - sum(ReadCounts::sales),
                ledger.orders(),
                ledger.buyers(),
                ledger.remaining(),
                items);
    }

    private String soldOut() {
        StringBuilder text = new StringBuilder("\nAfter the last sale    showed \"sold out\"    last showed stock\n");
        for (int i = 0; i < nodes.size(); i++) {
            ReadCounts node = nodes.get(i);
            long stale = node.lastInStockAskedAt() - ledger.lastOrderAtMillis();
            text.append(format(
                    "  node %d %,28d ms %20s\n",
                    i + 1,
                    node.firstSoldOutAt() - ledger.lastOrderAtMillis(),
                    stale < 0 ? "before it" : format("%,d ms", stale)));
        }
        return text
                + format(
                        "  Every node showed \"sold out\" after %,d ms; max-lag is %,d ms.\n",
                        max(ReadCounts::firstSoldOutAt) - ledger.lastOrderAtMillis(), Fleet.MAX_LAG.toMillis());
    }

    private String reads() {
        return format(
                """

                Requests               made    reached the database
                  product reads %,11d %,23d
                  stock reads   %,11d %,23d
                  buy calls     %,11d %,23d
                  The product's count includes preheating. Each buy call is also a stock read.
                """,
                sum(ReadCounts::productPages),
                sum(ReadCounts::productQueries),
                sum(ReadCounts::stockPages) + sum(ReadCounts::buys),
                sum(ReadCounts::stockQueries),
                sum(ReadCounts::buys),
                sum(ReadCounts::updates));
    }

    long sum(ToLongFunction<ReadCounts> figure) {
        return nodes.stream().mapToLong(figure).sum();
    }

    private long max(ToLongFunction<ReadCounts> figure) {
        return nodes.stream().mapToLong(figure).max().orElseThrow();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
