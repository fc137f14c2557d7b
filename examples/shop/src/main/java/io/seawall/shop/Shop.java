package io.seawall.shop;

import io.seawall.spring.CacheTags;
import io.seawall.spring.EvictTags;
import java.util.List;
import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Pages are read through the cache. Who gets an item is decided by the database alone. */
@Service
public class Shop {
    static final int PAGE_SIZE = 10;

    private final ShopRepository repository;

    Shop(ShopRepository repository) {
        this.repository = repository;
    }

    @Cacheable("product")
    public Optional<Product> product(long id) {
        return repository.findProduct(id);
    }

    /** Returns one page of the catalogue, from 0. It has a tag for each product that it shows. */
    @Cacheable("list")
    @CacheTags("#result.!['product:' + id]")
    public List<Product> list(int page) {
        return repository.findProducts((long) page * PAGE_SIZE, PAGE_SIZE);
    }

    /** Returns whether there is such a product. Of the list pages, only those that show it are loaded again. */
    @Transactional
    @CacheEvict(cacheNames = "product", key = "#id", condition = "#result")
    @EvictTags(value = "'product:' + #id", condition = "#result")
    public boolean setPrice(long id, int priceCents) {
        return repository.setPrice(id, priceCents);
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
