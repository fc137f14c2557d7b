package io.seawall.spring.database;

import static io.seawall.spring.database.Crowd.meet;
import static io.seawall.spring.database.Crowd.pass;
import static io.seawall.spring.database.Shop.POOL_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** A load needs a connection or a row lock that the callers who wait for it hold. */
class DeadlockTest extends ShopTestBase {
    /** Runs work while it holds something. */
    private interface Holder extends Function<Supplier<Integer>, Integer> {}

    @OnBothCaches
    void jdbcTransactionsHoldEveryConnection(Shop shop) {
        assertAllAreServed(shop, shop.orders::readOnly, () -> shop.orders.price(id));
    }

    @OnBothCaches
    void jpaTransactionsHoldEveryConnection(Shop shop) {
        assertAllAreServed(shop, shop.main::readWrite, () -> shop.product(id).cents);
    }

    @OnBothCaches
    void requestsUnderOpenInViewHoldEveryConnectionAfterTheirTransactions(Shop shop) {
        Holder request = work -> shop.inRequest(() -> {
            shop.main.readOnly(() -> shop.product("another"));
            return work.get();
        });
        assertAllAreServed(shop, request, () -> shop.product(id).cents);
    }

    @OnBothCaches
    void myBatisTransactionsHoldEveryConnection(Shop shop) {
        assertAllAreServed(shop, shop.orders::readWrite, () -> shop.mapper.price(id));
    }

    @OnBothCaches
    void transactionsHoldEveryConnectionBehindARoutingDataSource(Shop shop) {
        Database routed = shop.database("routed");
        assertAllAreServed(shop, routed::readOnly, () -> routed.price(id));
    }

    @OnBothCaches
    void theLoaderHoldsAConnectionOfAnotherDatabase(Shop shop) {
        Supplier<Integer> query = () -> shop.orders.price(id);
        assertAllAreServed(
                shop.orders::readOnly,
                index -> shop.prices.get(id, query),
                begin -> shop.main.readOnly(() -> shop.prices.get(id, after(begin, query))));
    }

    @OnBothCaches
    void theLoaderIsInALazyTransactionThatHasNoConnectionYet(Shop shop) {
        Database lazy = shop.database("lazy");
        Supplier<Integer> query = () -> lazy.price(id);
        assertAllAreServed(
                work -> lazy.readOnly(after(() -> lazy.price(id), work)),
                index -> shop.prices.get(id, query),
                begin -> lazy.readOnly(() -> shop.prices.get(id, after(begin, query))));
    }

    @OnBothCaches
    void transactionsHoldEveryConnectionOfALazyProxysReadOnlyPool(Shop shop) {
        LazyConnectionDataSourceProxy source = new LazyConnectionDataSourceProxy(shop.main.source());
        source.setReadOnlyDataSource(shop.orders.source());
        Database split = new Database(source, shop.asBean(new JdbcTransactionManager(source)));
        Supplier<Integer> query = () -> split.readOnly(() -> split.price(id));
        assertAllAreServed(shop, work -> split.readOnly(after(() -> split.price(id), work)), query);
    }

    @Test
    void theWaitersOfEachNodeHoldTheConnectionsThatTheOtherNodeIsWaitingFor() {
        try (Shop other = new Shop(redis)) {
            String second = id + "-second";
            seawall.orders.setPrice(second, 100);
            CountDownLatch exhausted = new CountDownLatch(2 * POOL_SIZE + 1);
            CountDownLatch loading = new CountDownLatch(2);
            Crowd<Integer> waiters = new Crowd<>(2 * POOL_SIZE, index -> {
                Shop shop = index % 2 == 0 ? seawall : other;
                return shop.orders.readOnly(() -> {
                    meet(exhausted);
                    pass(loading);
                    return shop.prices.get(shop == seawall ? second : id, () -> shop.orders.price(id));
                });
            });
            meet(exhausted);
            Crowd<Integer> loaders = new Crowd<>(2, index -> {
                Shop shop = index == 0 ? seawall : other;
                return shop.prices.get(
                        shop == seawall ? id : second, after(loading::countDown, () -> shop.orders.price(id)));
            });
            assertThat(waiters.results()).containsOnly(100);
            assertThat(loaders.results()).containsOnly(100);
        }
    }

    @OnBothCaches
    void callersOfOtherKeysHoldEveryConnectionAndTheLoaderHasTheOnlyPermit(Shop shop) {
        Supplier<Integer> query = () -> shop.orders.price(id);
        assertAllAreServed(
                shop.orders::readOnly,
                index -> shop.prices.capped(id + index, query),
                begin -> shop.prices.capped(id, after(begin, query)));
    }

    @OnBothCaches
    void aWaiterHoldsTheRowLockThatTheLoaderNeeds(Shop shop) {
        Supplier<Integer> locking = () ->
                shop.orders.jdbc().queryForObject("select cents from product where id = ? for update", int.class, id);
        CountDownLatch loading = new CountDownLatch(1);
        Crowd<Integer> loader = shop.orders.readWrite(() -> {
            assertThat(locking.get()).isEqualTo(100);
            Crowd<Integer> blocked = Crowd.one(() ->
                    shop.orders.readWrite(() -> shop.prices.get(id, after(loading::countDown, locking))));
            pass(loading);
            assertThat(shop.prices.get(id, locking)).isEqualTo(100);
            return blocked;
        });
        assertThat(loader.results()).containsExactly(100);
    }

    private void assertAllAreServed(Shop shop, Holder holder, Supplier<Integer> query) {
        assertAllAreServed(
                holder, index -> shop.prices.get(id, query), begin -> shop.prices.get(id, after(begin, query)));
    }

    /** The holders empty the pool. Then the loader begins its load, and only then do the holders call. */
    private static void assertAllAreServed(
            Holder holder, IntFunction<Integer> call, Function<Runnable, Integer> loader) {
        CountDownLatch exhausted = new CountDownLatch(POOL_SIZE + 1);
        CountDownLatch loading = new CountDownLatch(1);
        Crowd<Integer> waiters = new Crowd<>(
                POOL_SIZE,
                index -> holder.apply(() -> {
                    meet(exhausted);
                    pass(loading);
                    return call.apply(index);
                }));
        meet(exhausted);
        Crowd<Integer> first = Crowd.one(() -> loader.apply(loading::countDown));
        assertThat(waiters.results()).containsOnly(100);
        assertThat(first.results()).containsExactly(100);
    }
}
