package io.seawall.shop.docs;

import io.seawall.shop.Product;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The database that the docs' examples read. */
public final class ProductRepository {
    static final long BEST_SELLER = 7;

    final AtomicInteger reads = new AtomicInteger();
    private volatile int price = 100;

    public Product find(long id) {
        reads.incrementAndGet();
        return new Product(id, "Kettle", price);
    }

    public void setPrice(long id, int price) {
        this.price = price;
    }

    public List<Long> bestSellers() {
        return List.of(BEST_SELLER);
    }
}
