package io.seawall.spring.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;

/** Loads that stay private must cost no more than they do with Spring's cache. */
class PrivateLoadsTest extends ShopTestBase {
    @OnBothCaches
    void aTransactionThatHasEvictedLoadsEachKeyOnce(Shop shop) {
        String other = id + "-other";
        shop.orders.readWrite(() -> {
            shop.prices.changed(id);
            for (int i = 0; i < 3; i++) {
                shop.prices.get(id, counted(() -> 1));
                shop.prices.get(other, counted(() -> 2));
            }
            return true;
        });

        assertThat(shop.prices.get(other, counted(() -> 3))).isEqualTo(2);
        assertThat(loads).hasValue(2);
    }

    @OnBothCaches
    void callersOfAMethodThatWritesDoNotLoadOneAfterAnother(Shop shop) {
        CountDownLatch gate = new CountDownLatch(1);
        CountDownLatch others = new CountDownLatch(Shop.POOL_SIZE - 1);
        CountDownLatch loaded = new CountDownLatch(Shop.POOL_SIZE);
        Crowd<Integer> crowd = new Crowd<>(
                Shop.POOL_SIZE,
                index -> shop.orders.readWrite(() -> {
                    int price = shop.prices.get(id, () -> {
                        if (loads.incrementAndGet() == 1) {
                            Crowd.pass(gate);
                        } else {
                            Crowd.meet(others);
                        }
                        shop.orders.setPrice(id + index, 1);
                        return shop.orders.price(id);
                    });
                    Crowd.meet(loaded);
                    return price;
                }));
        if (shop == seawall) {
            crowd.awaitBlocked();
        } else {
            Crowd.pass(others);
        }
        gate.countDown();
        assertThat(crowd.results()).containsOnly(100);
    }
}
