package io.seawall.spring.internal.redisnames;

import io.seawall.spring.internal.config.Fields;
import java.lang.System.Logger.Level;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.InfrastructureProxy;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisAccessor;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.util.ReflectionUtils;

/** Puts {@link RedisNames} in the way of the templates and writers with which an application uses names by hand. */
public final class NameWatcher {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private final Function<RedisConnectionFactory, @Nullable RedisNames> namesOn;
    private final Interception interception = new Interception();
    private final Map<RedisConnectionFactory, RedisConnectionFactory> watched = new ConcurrentHashMap<>();

    /** Takes what gives the names on a factory's database, or null while no protected cache is there. */
    public NameWatcher(Function<RedisConnectionFactory, @Nullable RedisNames> namesOn) {
        this.namesOn = namesOn;
    }

    /** Watches the commands of a {@link RedisTemplate} that a bean is, or has made for itself and keeps in a field. */
    public void watch(Object bean) {
        watchTemplate(bean);
        try {
            ReflectionUtils.doWithFields(
                    bean.getClass(),
                    field -> watchTemplate(field.get(bean)),
                    field -> RedisOperations.class.isAssignableFrom(field.getType())
                            && !Modifier.isStatic(field.getModifiers())
                            && field.trySetAccessible());
        } catch (IllegalStateException unreadable) {
            // A field's type is from a library that is missing. Spring does not look into what a FactoryBean makes.
            LOG.log(
                    Level.DEBUG,
                    "Cannot look for templates in " + bean.getClass().getName(),
                    unreadable);
        }
    }

    /** Reads the field, so that it makes no call on a lazy proxy or a mock. Those have no factory. */
    private void watchTemplate(@Nullable Object candidate) {
        if (candidate instanceof RedisTemplate<?, ?> template) {
            Fields.read(template, RedisAccessor.class, "connectionFactory", RedisConnectionFactory.class)
                    .filter(factory -> !(factory instanceof InfrastructureProxy))
                    .ifPresent(
                            factory -> template.setConnectionFactory(watched.computeIfAbsent(factory, this::watching)));
        }
    }

    /** Returns a writer whose removals also evict. */
    public RedisCacheWriter watching(RedisCacheWriter writer, RedisNames names) {
        return (RedisCacheWriter) interception.keepingClass(writer, (target, method, arguments) -> {
            if (arguments.length > 1 && arguments[1] instanceof byte[] name) {
                switch (method.getName()) {
                    case "remove", "evict", "evictIfPresent" -> names.deleted(List.of(name));
                    case "clean", "clear", "invalidate" -> names.deletedMatches(name);
                    case "put", "store" -> names.written(name);
                    case "get" -> {
                        byte[] value = names.read(name);
                        if (value != null) {
                            return value;
                        }
                    }
                    default -> {}
                }
            }
            return Interception.proceed(target, method, arguments);
        });
    }

    /** As an {@link InfrastructureProxy} it shares the connection that a transaction has bound to the factory. */
    private RedisConnectionFactory watching(RedisConnectionFactory factory) {
        ProxyFactory proxy = new ProxyFactory(factory);
        proxy.setProxyTargetClass(
                !Modifier.isFinal(factory.getClass().getModifiers()) && !AopUtils.isJdkDynamicProxy(factory));
        proxy.addInterface(InfrastructureProxy.class);
        proxy.addAdvice((MethodInterceptor) call -> {
            if (call.getMethod().getDeclaringClass() == InfrastructureProxy.class) {
                return factory;
            }
            Object result = call.proceed();
            if (result instanceof RedisConnection connection) {
                RedisNames names = namesOn.apply(factory);
                if (names != null) {
                    return interception.keepingClass(
                            connection, new ConnectionHandler(connection, names, interception));
                }
            }
            return result;
        });
        return (RedisConnectionFactory) proxy.getProxy(factory.getClass().getClassLoader());
    }
}
