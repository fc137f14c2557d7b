package io.seawall.spring.dropin.meaning;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.config.CacheManagementConfigUtils;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.SimpleCacheErrorHandler;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;

/** The application's own choices. */
@EnableAspectJAutoProxy(exposeProxy = true)
class Wiring implements CachingConfigurer {
    /** The errors of the cache "forgiving", which are noted and not thrown. */
    final List<String> errors = new CopyOnWriteArrayList<>();

    final Cache local = new ConcurrentMapCache("local");

    /** The cache that the resolver "ofCaller" gives. */
    final AtomicReference<String> callersCache = new AtomicReference<>();

    /** Gives the cache advice an order, so that aspects can be on either side of it. */
    @Bean
    static BeanFactoryPostProcessor orderOfCacheAdvice() {
        return beans -> beans.getBeanDefinition(CacheManagementConfigUtils.CACHE_ADVISOR_BEAN_NAME)
                .getPropertyValues()
                .add("order", 0);
    }

    @Bean
    CacheResolver localThenRedis(ObjectProvider<CacheManager> manager) {
        return call -> List.of(local, manager.getObject().getCache("text"));
    }

    @Bean
    CacheResolver decorated(ObjectProvider<CacheManager> manager) {
        return call ->
                List.of(new TransactionAwareCacheDecorator(manager.getObject().getCache("text")));
    }

    @Bean
    CacheResolver ofCaller(ObjectProvider<CacheManager> manager) {
        return new SimpleCacheResolver(new NoOpCacheManager() {
            @Override
            public Cache getCache(String name) {
                return manager.getObject().getCache(callersCache.get());
            }
        });
    }

    @Override
    public CacheErrorHandler errorHandler() {
        return new SimpleCacheErrorHandler() {
            @Override
            public void handleCacheGetError(RuntimeException failure, Cache cache, Object key) {
                note("get", failure, cache);
            }

            @Override
            public void handleCachePutError(RuntimeException failure, Cache cache, Object key, Object value) {
                note("put", failure, cache);
            }

            @Override
            public void handleCacheEvictError(RuntimeException failure, Cache cache, Object key) {
                note("evict", failure, cache);
            }
        };
    }

    private void note(String step, RuntimeException failure, Cache cache) {
        if (!cache.getName().equals("forgiving")) {
            throw failure;
        }
        errors.add(step);
    }
}
