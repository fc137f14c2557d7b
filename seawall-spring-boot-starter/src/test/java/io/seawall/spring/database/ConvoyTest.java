package io.seawall.spring.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;

/** Each load turns out to be private only when it ends. After the first, the others must load at once. */
class ConvoyTest extends ShopTestBase {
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
