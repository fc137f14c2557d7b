package io.seawall.spring.internal.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ReflectionUtils;

/** Without its shortcuts a hit is right but slow, so no other test would notice that a release of Spring had ended them. */
class ShortcutsTest {
    private String tenant = "a";
    private final CacheManager manager = new ConcurrentMapCacheManager() {
        @Override
        public Cache getCache(String name) {
            return super.getCache(tenant + name);
        }
    };

    interface Shop {
        String find(String id, int size);
    }

    @Test
    void aGeneratedKeyAndAnArgumentNeedNoContext() {
        Object[] arguments = {"tea", 2};
        CacheResolver simple = new SimpleCacheResolver(manager);

        assertThat(shortcuts("", simple).key().of(this, arguments)).isEqualTo(new SimpleKey("tea", 2));
        assertThat(shortcuts("#size", simple).key().of(this, arguments)).isEqualTo(2);
        assertThat(shortcuts("#id.length()", simple).key()).isNull();
    }

    @Test
    void theManagerIsAskedOnEachCall() {
        Shortcuts shortcuts = shortcuts("", new SimpleCacheResolver(manager));
        List<Cache> first = shortcuts.caches();

        assertThat(shortcuts.caches()).isSameAs(first).map(Cache::getName).containsExactly("aitems");
        tenant = "b";
        assertThat(shortcuts.caches()).map(Cache::getName).containsExactly("bitems");
    }

    @Test
    void aSubclassOfSpringsResolverIsNotPassedBy() {
        CacheResolver own = new SimpleCacheResolver(manager) {
            @Override
            protected Collection<String> getCacheNames(CacheOperationInvocationContext<?> context) {
                return List.of("others");
            }
        };

        assertThat(shortcuts("", own).caches()).isNull();
    }

    private static Shortcuts shortcuts(String key, CacheResolver resolver) {
        CacheableOperation.Builder builder = new CacheableOperation.Builder();
        builder.setCacheName("items");
        builder.setKey(key);
        CacheableOperation annotation = builder.build();
        Method method = ReflectionUtils.findMethod(Shop.class, "find", String.class, int.class);
        Object metadata = new CacheInterceptor() {
            Object metadata() {
                setCacheResolver(resolver);
                return getCacheOperationMetadata(annotation, method, Shop.class);
            }
        }.metadata();
        return new Shortcuts(annotation, method, metadata);
    }
}
