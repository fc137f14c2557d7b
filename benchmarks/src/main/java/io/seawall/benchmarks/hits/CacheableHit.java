package io.seawall.benchmarks.hits;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.seawall.benchmarks.peers.Contender;
import io.seawall.benchmarks.peers.SpringNode;
import io.seawall.spring.SeawallAutoConfiguration;
import io.seawall.testing.RedisServer;
import java.time.Duration;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.MapPropertySource;

/** One thread calls a {@code @Cacheable} method with 100 keys, which Seawall finds hot by itself. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class CacheableHit {

    @Param({"CAFFEINE", "SPRING_UNLOCKED", "SEAWALL"})
    public Contender contender;

    @Param
    public Value value;

    private final Keys keys = Keys.zipf(100, 1);
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private RedisServer redis;
    private Catalogue catalogue;

    /** The application. */
    public static class Catalogue {
        @Cacheable("text")
        public String text(Long key) {
            return Value.text(key);
        }

        @Cacheable("product")
        public Product product(Long key) {
            return Product.of(key);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableCaching
    static class Caching {}

    @Setup
    public void start() {
        redis = RedisServer.start();
        context.register(Caching.class, Catalogue.class);
        if (contender == Contender.SEAWALL) {
            Map<String, Object> properties =
                    Map.of("spring.data.redis.host", "127.0.0.1", "spring.data.redis.port", redis.port());
            context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("benchmark", properties));
            context.register(SeawallAutoConfiguration.class);
        } else if (contender == Contender.CAFFEINE) {
            CaffeineCacheManager manager = new CaffeineCacheManager();
            manager.setCaffeine(Caffeine.newBuilder().maximumSize(100_000).expireAfterWrite(Duration.ofMinutes(10)));
            context.registerBean(CacheManager.class, () -> manager);
        } else {
            SpringNode<?> node = new SpringNode<>(value.setup(redis.port()), false);
            context.registerBean(AutoCloseable.class, () -> node);
            context.registerBean(CacheManager.class, node::manager);
        }
        context.refresh();
        catalogue = context.getBean(Catalogue.class);
    }

    @Benchmark
    public Object read() {
        return value == Value.STRING ? catalogue.text(keys.next()) : catalogue.product(keys.next());
    }

    @TearDown
    public void stop() {
        context.close();
        redis.close();
    }
}
