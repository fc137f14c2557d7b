package io.seawall.benchmarks.peers;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.CacheBuilder;
import com.alicp.jetcache.RefreshPolicy;
import com.alicp.jetcache.SimpleCacheManager;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.redis.lettuce.JetCacheCodec;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Fastjson2KeyConvertor;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import com.alicp.jetcache.template.CacheBuilderTemplate;
import com.alicp.jetcache.template.NotifyMonitorInstaller;
import com.alicp.jetcache.template.QuickConfig;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** JetCache with both levels, {@code syncLocal}, penetration protection and Kryo; its refresh is optional. */
final class JetCacheNode<V> implements Node<V> {
    private final AbstractRedisClient client;
    private final SimpleCacheManager manager = new SimpleCacheManager();
    private final Cache<Long, V> cache;

    @SuppressWarnings({"unchecked", "rawtypes"}) // JetCache's template takes a generic array.
    JetCacheNode(Setup<V> setup, boolean refresh) {
        client = Lettuce.client(setup);
        CacheBuilder local =
                CaffeineCacheBuilder.createCaffeineCacheBuilder().keyConvertor(Fastjson2KeyConvertor.INSTANCE);
        RedisLettuceCacheBuilder<?> remote = RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
                .redisClient(client)
                .pubSubConnection(
                        client instanceof RedisClusterClient cluster
                                ? cluster.connectPubSub(new JetCacheCodec())
                                : ((RedisClient) client).connectPubSub(new JetCacheCodec()))
                .asyncResultTimeoutInMillis(setup.timeout().toMillis())
                .broadcastChannel(setup.namespace())
                .keyConvertor(Fastjson2KeyConvertor.INSTANCE)
                .valueEncoder(Kryo5ValueEncoder.INSTANCE)
                .valueDecoder(Kryo5ValueDecoder.INSTANCE)
                .keyPrefix("");
        CacheBuilderTemplate template = new CacheBuilderTemplate(
                true, Map.of(CacheConsts.DEFAULT_AREA, local), Map.of(CacheConsts.DEFAULT_AREA, remote));
        template.getCacheMonitorInstallers().add(new NotifyMonitorInstaller(area -> template.getCacheBuilder(1, area)));
        manager.setCacheBuilderTemplate(template);
        QuickConfig.Builder config = QuickConfig.newBuilder(setup.namespace())
                .cacheType(setup.copies() == Setup.Copies.NONE ? CacheType.REMOTE : CacheType.BOTH)
                .expire(setup.ttl())
                .localLimit(100_000)
                .syncLocal(true)
                .penetrationProtect(true)
                .loader((Long key) -> setup.loader().apply(key));
        if (refresh) {
            config.refreshPolicy(RefreshPolicy.newPolicy(setup.ttl().toMillis() / 2, TimeUnit.MILLISECONDS)
                    .stopRefreshAfterLastAccess(setup.ttl().toMillis() / 2, TimeUnit.MILLISECONDS));
        }
        cache = manager.getOrCreateCache(config.build());
    }

    @Override
    public V get(Long key) {
        return cache.get(key);
    }

    @Override
    public void invalidate(Long key) {
        cache.remove(key);
    }

    @Override
    public void close() {
        manager.close();
        Lettuce.close(client);
    }
}
