package io.seawall.drill;

import io.seawall.testing.load.Request;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The script that every round plays. For four fifths of it the sale's product only expires; then its price changes.
 *
 * @param length how long a round lasts
 * @param rate reads of the sale's product per second
 * @param ttl how long that product is cached
 * @param background requests for the rest of the catalogue
 */
record Sale(Duration length, int rate, Duration ttl, List<Request> background) {
    static final int NODES = 4;
    static final int PRICE_CHANGES = 10;
    static final long SEED = 1;
    static final Duration CATALOGUE_TTL = Duration.ofMinutes(10);

    Duration repricingStart() {
        return length.multipliedBy(4).dividedBy(5);
    }

    List<Request> readsWhileExpiring() {
        return Request.steady(rate, Duration.ZERO, repricingStart(), () -> Product.ON_SALE);
    }

    List<Request> readsWhileRepricing() {
        return Request.steady(rate, repricingStart(), length, () -> Product.ON_SALE);
    }

    /** The moments are random, so none is aimed at a load in flight, and seeded, so every round gets the same. */
    List<Request> priceChanges() {
        long end = length.multipliedBy(19).dividedBy(20).toNanos();
        return new SplittableRandom(SEED)
                .longs(PRICE_CHANGES, repricingStart().toNanos(), end)
                .mapToObj(due -> new Request(due, Product.ON_SALE, true))
                .toList();
    }

    int catalogueSize() {
        return background.stream().mapToInt(Request::key).max().orElse(-1) + 1;
    }

    /** Returns a second of this sale that takes the same paths through the code. */
    Sale rehearsal() {
        Duration second = Duration.ofSeconds(1);
        List<Request> opening = background.stream()
                .filter(request -> request.dueNanos() < second.toNanos())
                .toList();
        return new Sale(second, rate, Duration.ofMillis(250), opening);
    }
}
