package io.seawall.spring.annotations;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Cached methods whose bodies the caller supplies. */
class Catalog {

    record Product(long id, String name) {}

    interface Pet {}

    static class Animal implements Pet {
        String name = "rex";
    }

    static final class Dog extends Animal {
        int tricks = 3;
    }

    @Cacheable(cacheNames = "product", key = "#id")
    public Product find(Object id, Callable<Product> body) throws Exception {
        return body.call();
    }

    @Cacheable(cacheNames = "text", key = "#id")
    public String text(Object id, Supplier<String> body) {
        return body.get();
    }

    @Cacheable(cacheNames = "text", key = "#id", sync = true)
    public String syncText(Object id, Supplier<String> body) {
        return body.get();
    }

    @Cacheable(cacheNames = "text", key = "#id", condition = "#wanted", unless = "#result == 'draft'")
    public String choosy(Object id, boolean wanted, Supplier<String> body) {
        return body.get();
    }

    @Cacheable(
            cacheNames = {"text", "spare"},
            key = "#id")
    public String twice(Object id, Supplier<String> body) {
        return body.get();
    }

    @Caching(
            cacheable = @Cacheable(cacheNames = "spare", key = "#id"),
            put = @CachePut(cacheNames = "text", key = "#result"))
    public String index(Object id, Supplier<String> body) {
        return body.get();
    }

    @CachePut(cacheNames = "text", key = "#id", unless = "#result == 'draft'")
    public String save(Object id, String value) {
        return value;
    }

    @CacheEvict(cacheNames = "text", key = "#id")
    public void evict(Object id, Runnable body) {
        body.run();
    }

    @CacheEvict(cacheNames = "text", key = "#id", beforeInvocation = true)
    public void evictFirst(Object id, Runnable body) {
        body.run();
    }

    @CacheEvict(
            cacheNames = {"text", "spare"},
            allEntries = true)
    public void clear() {}

    @Cacheable(cacheNames = "text", key = "#id")
    public Optional<String> optional(Object id, Supplier<String> body) {
        return Optional.ofNullable(body.get());
    }

    @Cacheable(cacheNames = "text", key = "#id", sync = true)
    public Optional<String> syncOptional(Object id, Supplier<String> body) {
        return Optional.ofNullable(body.get());
    }

    @Cacheable(cacheNames = "text", key = "#id")
    public CompletableFuture<String> future(Object id, Supplier<String> body) {
        return CompletableFuture.supplyAsync(body, Runnable::run);
    }

    @Cacheable(cacheNames = "text", key = "#id", sync = true)
    public CompletableFuture<String> syncFuture(Object id, Supplier<String> body) {
        return CompletableFuture.supplyAsync(body, Runnable::run);
    }

    @CacheEvict(cacheNames = "text", key = "#id", beforeInvocation = true)
    public CompletableFuture<Thread> evictFirstLater(Object id) {
        return CompletableFuture.completedFuture(Thread.currentThread());
    }

    @Cacheable(cacheNames = "text", key = "#id")
    public Mono<String> mono(Object id, Mono<String> body) {
        return body;
    }

    @Cacheable(cacheNames = "text", key = "#id", sync = true)
    public Mono<String> syncMono(Object id, Mono<String> body) {
        return body;
    }

    @CachePut(cacheNames = "text", key = "#id")
    public Mono<String> saveMono(Object id, Mono<String> body) {
        return body;
    }

    @CacheEvict(cacheNames = "text", key = "#id")
    public Mono<Void> evictMono(Object id) {
        return Mono.empty();
    }

    @CacheEvict(cacheNames = "text", key = "#id", beforeInvocation = true)
    public Mono<Void> evictFirstMono(Object id) {
        return Mono.empty();
    }

    @CacheEvict(cacheNames = "text", key = "#id")
    public Flux<String> evictFlux(Object id, Flux<String> body) {
        return body;
    }

    @Cacheable(cacheNames = "lines", key = "#id")
    public Flux<String> flux(Object id, Flux<String> body) {
        return body;
    }

    @Cacheable(cacheNames = "lines", key = "#id", sync = true)
    public Flux<String> syncFlux(Object id, Flux<String> body) {
        return body;
    }

    @Cacheable(cacheNames = "mixed", key = "#id")
    public List<Product> list(Object id, Supplier<List<Product>> body) {
        return body.get();
    }

    @Cacheable(cacheNames = "mixed", key = "#id")
    public Animal animal(Object id, Supplier<Animal> body) {
        return body.get();
    }

    @Cacheable(cacheNames = "pet", key = "#id")
    public Pet pet(Object id, Supplier<Pet> body) {
        return body.get();
    }

    @Cacheable(cacheNames = "anything", key = "#id")
    public Object anything(Object id, Supplier<Object> body) {
        return body.get();
    }

    @Cacheable("pairs")
    public String pair(Object left, Object right) {
        return UUID.randomUUID().toString();
    }

    @Cacheable("pairs")
    public String none() {
        return UUID.randomUUID().toString();
    }

    @Cacheable(cacheNames = "reloaded", key = "#id")
    public String reloaded(Object id, Supplier<String> body) {
        return body.get();
    }
}
