package io.seawall.shop;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The shop's SQL. It counts the statements that requests cause, in the meter {@code shop.statements}. */
@Repository
class ShopRepository {
    private final JdbcClient jdbc;
    private final String products;
    private final String orders;
    private final Counter productReads;
    private final Counter listReads;
    private final Counter stockReads;
    private final Counter takes;

    ShopRepository(JdbcClient jdbc, MeterRegistry meters, @Value("${shop.table-prefix:}") String tablePrefix) {
        this.jdbc = jdbc;
        this.products = tablePrefix + "products";
        this.orders = tablePrefix + "orders";
        this.productReads = meters.counter("shop.statements", "kind", "product");
        this.listReads = meters.counter("shop.statements", "kind", "list");
        this.stockReads = meters.counter("shop.statements", "kind", "stock");
        this.takes = meters.counter("shop.statements", "kind", "take");
    }

    List<Long> idsOnSale() {
        return jdbc.sql("SELECT id FROM " + products + " WHERE stock > 0")
                .query(Long.class)
                .list();
    }

    Stream<Long> allIds() {
        return jdbc.sql("SELECT id FROM " + products).query(Long.class).stream();
    }

    List<Product> findProducts(long first, int count) {
        listReads.increment();
        return jdbc.sql("SELECT id, name, price_cents FROM " + products + " ORDER BY id LIMIT ? OFFSET ?")
                .params(count, first)
                .query(Product.class)
                .list();
    }

    boolean setPrice(long id, int priceCents) {
        return jdbc.sql("UPDATE " + products + " SET price_cents = ? WHERE id = ?")
                        .params(priceCents, id)
                        .update()
                == 1;
    }

    Optional<Product> findProduct(long id) {
        productReads.increment();
        return jdbc.sql("SELECT id, name, price_cents FROM " + products + " WHERE id = ?")
                .param(id)
                .query(Product.class)
                .optional();
    }

    Optional<Stock> findStock(long id) {
        stockReads.increment();
        return jdbc.sql("SELECT stock FROM " + products + " WHERE id = ?")
                .param(id)
                .query(Integer.class)
                .optional()
                .map(Stock::of);
    }

    /** Returns whether there was an item to take. One statement checks and takes, so none is sold twice. */
    boolean takeOne(long id) {
        takes.increment();
        String take = "UPDATE " + products + " SET stock = stock - 1 WHERE id = ? AND stock > 0";
        return jdbc.sql(take).param(id).update() == 1;
    }

    void addOrder(long productId, long buyerId) {
        jdbc.sql("INSERT INTO " + orders + " (product_id, buyer_id, placed_at_ms) VALUES (?, ?, ?)")
                .params(productId, buyerId, System.currentTimeMillis())
                .update();
    }
}
