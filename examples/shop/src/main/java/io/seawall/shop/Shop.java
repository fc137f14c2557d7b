package io.seawall.shop;

import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Pages are read through the cache. Who gets an item is decided by the database alone. */
@Service
public class Shop {
    private final ShopRepository repository;

    Shop(ShopRepository repository) {
        this.repository = repository;
    }

    @Cacheable("product")
    public Optional<Product> product(long id) {
        return repository.findProduct(id);
    }

    @Cacheable("stock")
    public Optional<Stock> stock(long productId) {
        return repository.findStock(productId);
    }

    /** Returns whether the buyer got an item. If so, the cached stock is evicted after the commit. */
    @Transactional
    @CacheEvict(cacheNames = "stock", key = "#productId", condition = "#result")
    public boolean buy(long productId, long buyerId) {
        if (!repository.takeOne(productId)) {
            return false;
        }
        repository.addOrder(productId, buyerId);
        return true;
    }
}
