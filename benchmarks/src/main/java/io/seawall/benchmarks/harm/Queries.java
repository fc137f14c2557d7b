package io.seawall.benchmarks.harm;

import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** The query that the cache saves. It is counted, and PostgreSQL takes a chosen time for it. */
final class Queries {
    private final EntityManager entities;
    private final AtomicLong count = new AtomicLong();
    private final AtomicReference<Duration> nextDelay = new AtomicReference<>(Duration.ZERO);
    private volatile Duration time = Duration.ZERO;

    Queries(EntityManager entities) {
        this.entities = entities;
    }

    Product find(long id) {
        count.incrementAndGet();
        return (Product) entities.createNativeQuery(
                        "select p.* from product p, pg_sleep(?1) where p.id = ?2", Product.class)
                .setParameter(1, time.plus(nextDelay.getAndSet(Duration.ZERO)).toMillis() / 1000.0)
                .setParameter(2, id % Product.ROWS)
                .getSingleResult();
    }

    void setTime(Duration ofEachQuery) {
        time = ofEachQuery;
    }

    void delayNext(Duration delay) {
        nextDelay.set(delay);
    }

    long count() {
        return count.get();
    }
}
