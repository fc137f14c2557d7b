package io.seawall.spring.database;

import static io.seawall.spring.database.Crowd.eventually;
import static io.seawall.spring.database.Crowd.meet;
import static io.seawall.spring.database.Crowd.pass;
import static io.seawall.spring.database.Shop.POOL_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.QueryTimeoutException;

/** Many callers of one key: who loads, and who gets which result. */
class CrowdTest extends ShopTestBase {
    private final CountDownLatch gate = new CountDownLatch(1);

    @ParameterizedTest
    @ValueSource(strings = {"orders", "routed", "lazy", "aware"})
    void readWriteTransactionsThatHaveOnlyReadMakeOneLoad(String source) {
        Database database = seawall.database(source);
        assertOneLoad(index -> database.readWrite(() -> {
            assertThat(database.price(id)).isEqualTo(100);
            return seawall.prices.get(id, gated(() -> database.price(id)));
        }));
    }

    @Test
    void soDoThoseOfMyBatis() {
        assertOneLoad(index ->
                seawall.orders.readWrite(() -> seawall.prices.get(id, gated(() -> seawall.mapper.price(id)))));
    }

    @Test
    void soDoThoseOfJpaWithUnchangedEntitiesAndCollections() {
        assertOneLoad(index -> seawall.inRequest(() -> seawall.main.readWrite(() -> {
            assertThat(seawall.product(id).tags).isEmpty();
            return seawall.prices.get(id, gated(() -> seawall.product(id).cents));
        })));
    }

    @Test
    void transactionsThatHaveWrittenLoadAtOnceAndEachLoadIsCounted() {
        assertEachLoadsAtOnce(index -> seawall.main.setPrice(id + index, 1));
    }

    @Test
    void soDoThoseWithAnUnflushedEntity() {
        assertEachLoadsAtOnce(index -> seawall.entities.persist(new Product(id + index, 1)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneReadWriteTransactionReloadsEarlyAndTheOthersDoNotWait(boolean haveWritten) {
        Database orders = seawall.orders;
        seawall.prices.reloaded(id, () -> orders.price(id));
        orders.setPrice(id, 80);
        CountDownLatch others = new CountDownLatch(POOL_SIZE - 1);
        Supplier<Integer> query = counted(after(() -> pass(others), () -> orders.price(id)));
        Crowd<Integer> crowd = new Crowd<>(
                POOL_SIZE,
                index -> orders.readWrite(() -> {
                    if (haveWritten) {
                        orders.setPrice(id + index, 1);
                    }
                    int price = eventually().until(() -> seawall.prices.reloaded(id, query), any -> loads.get() > 0);
                    others.countDown();
                    return price;
                }));
        assertThat(crowd.results()).containsExactlyInAnyOrder(100, 100, 100, 80);
        assertThat(loads).hasValue(1);
        eventually().until(() -> seawall.cache("reloaded").get(id, Integer.class), price -> price == 80);
    }

    @OnBothCaches
    void eachOfTenCallersGetsItsOwnVetoedResult(Shop shop) {
        assertThat(together(10, index -> shop.prices.unlessDiscounted(id, gated(() -> index))))
                .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
        assertThat(shop.cache("price").get(id)).isNull();
    }

    @OnBothCaches
    void oneFailingQueryFailsOnlyItsOwnCaller(Shop shop) {
        Crowd<Integer> failing = Crowd.one(() -> {
            try {
                return shop.prices.get(id, gated(() -> {
                    throw new QueryTimeoutException("too slow");
                }));
            } catch (QueryTimeoutException own) {
                return -1;
            }
        });
        eventually().until(() -> loads.get() == 1);
        assertThat(together(10, index -> shop.prices.get(id, gated(() -> shop.main.price(id)))))
                .containsOnly(100);
        assertThat(failing.results()).containsExactly(-1);
    }

    @Test
    void underASoftTimeoutASlowLoadGivesTheExpiredValueAndIsStoredLater() {
        seawall.prices.soft(id, () -> 100);
        eventually().until(() -> seawall.cache("soft").get(id) == null);
        assertThat(seawall.main.readWrite(() -> seawall.prices.soft(id, gated(() -> 80))))
                .isEqualTo(100);
        gate.countDown();
        eventually()
                .until(
                        () -> seawall.prices.soft(id, () -> {
                            throw new QueryTimeoutException("only the first load can give 80");
                        }),
                        price -> price == 80);
    }

    @Test
    void underASoftTimeoutAnEvictedValueIsNotServed() {
        seawall.prices.soft(id, () -> 100);
        seawall.prices.changed(id);
        Crowd<Integer> caller = Crowd.one(() -> seawall.prices.soft(id, gated(() -> 80)));
        eventually().until(() -> loads.get() == 1);
        // A later soft timeout has fired, so this caller's would have too.
        String other = id + "-other";
        seawall.prices.soft(other, () -> 1);
        eventually().until(() -> seawall.cache("soft").get(other) == null);
        assertThat(seawall.prices.soft(other, gated(() -> 2))).isEqualTo(1);
        gate.countDown();
        assertThat(caller.results()).containsExactly(80);
    }

    private void assertOneLoad(IntFunction<Integer> call) {
        long counted = seawall.stats("price").loads();
        assertThat(together(POOL_SIZE, call)).containsOnly(100);
        assertThat(loads).hasValue(1);
        assertThat(seawall.stats("price").loads()).isEqualTo(counted + 1);
    }

    private void assertEachLoadsAtOnce(IntConsumer write) {
        long counted = seawall.stats("price").loads();
        CountDownLatch loading = new CountDownLatch(POOL_SIZE);
        Crowd<Integer> crowd = new Crowd<>(
                POOL_SIZE,
                index -> seawall.main.readWrite(() -> {
                    write.accept(index);
                    return seawall.prices.get(id, after(() -> meet(loading), () -> seawall.main.price(id)));
                }));
        assertThat(crowd.results()).containsOnly(100);
        assertThat(seawall.stats("price").loads()).isEqualTo(counted + POOL_SIZE);
        eventually().until(() -> cached() != null);
    }

    /** No gated query ends before every caller has called. */
    private List<Integer> together(int callers, IntFunction<Integer> call) {
        Crowd<Integer> crowd = new Crowd<>(callers, call);
        crowd.awaitBlocked();
        gate.countDown();
        return crowd.results();
    }

    private Supplier<Integer> gated(Supplier<Integer> query) {
        return counted(after(() -> pass(gate), query));
    }
}
