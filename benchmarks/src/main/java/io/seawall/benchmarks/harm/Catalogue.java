package io.seawall.benchmarks.harm;

import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The cached methods. */
public class Catalogue {
    private final Queries queries;

    Catalogue(Queries queries) {
        this.queries = queries;
    }

    @Cacheable("product")
    public Product.Summary find(long id) {
        return queries.find(id).summary();
    }

    @Cacheable("withdrawn")
    public Product.Summary findWithdrawn(long id) {
        throw new ResponseStatusException(
                HttpStatus.GONE, queries.find(id).summary().name());
    }

    @CacheEvict("product")
    public void evict(long id) {}
}
