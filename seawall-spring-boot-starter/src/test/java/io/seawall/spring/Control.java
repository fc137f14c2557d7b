package io.seawall.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.springframework.cache.CacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheManagerProxy;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ReflectionUtils;

/** Spring's own Redis cache, which tests run beside Seawall. */
public final class Control {
    private Control() {}

    /** Spring Data Redis 4 writes in the background, which would make the control's outcome depend on timing. */
    public static void writeAtOnce(ApplicationContext node) {
        List<RedisCacheManager> managers = node.getBeansOfType(CacheManager.class).values().stream()
                .map(bean -> bean instanceof TransactionAwareCacheManagerProxy
                        ? ReflectionTestUtils.getField(bean, "targetCacheManager")
                        : bean)
                .filter(RedisCacheManager.class::isInstance)
                .map(RedisCacheManager.class::cast)
                .toList();
        assertThat(managers).isNotEmpty();
        for (RedisCacheManager manager : managers) {
            Object writer = ReflectionTestUtils.getField(manager, "cacheWriter");
            if (ReflectionUtils.findField(writer.getClass(), "asynchronousWrites") != null) {
                ReflectionTestUtils.setField(writer, "asynchronousWrites", false);
            }
        }
    }
}
