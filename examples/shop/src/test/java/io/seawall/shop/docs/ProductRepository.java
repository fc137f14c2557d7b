package io.seawall.shop.docs;

import io.seawall.shop.Product;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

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

    public List<Product> findByShop(long shopId) {
        return List.of(find(BEST_SELLER));
    }

    public Optional<String> findName(long id) {
        return id == BEST_SELLER ? Optional.of("Kettle") : Optional.empty();
    }

    public Stream<Long> allIds() {
        return Stream.of(BEST_SELLER);
    }
}
