package io.seawall.spring.internal.redisnames;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import org.springframework.data.redis.core.Cursor;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.ScanOptions;

/** Tells {@link RedisNames} of the names that the application deletes, writes, reads or searches for by hand. */
public final class NameWatcher {
    private final Function<RedisConnectionFactory, @Nullable RedisNames> namesOn;
    private final Interception interception = new Interception();
    private final Map<RedisConnectionFactory, RedisConnectionFactory> watched = new ConcurrentHashMap<>();

    /** Takes what gives the names on a factory's database, or null while no protected cache is there. */
    public NameWatcher(Function<RedisConnectionFactory, @Nullable RedisNames> namesOn) {
        this.namesOn = namesOn;
    }

    /** Watches a bean's commands, if it is a {@link RedisTemplate}. */
    public void watch(Object bean) {
        if (bean instanceof RedisTemplate<?, ?> template) {
            RedisConnectionFactory factory = template.getConnectionFactory();
            if (factory != null && !(factory instanceof InfrastructureProxy)) {
                template.setConnectionFactory(watched.computeIfAbsent(factory, this::watching));
            }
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
                    default -> names.read(name);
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
            RedisNames names = result instanceof RedisConnection ? namesOn.apply(factory) : null;
            return result == null || names == null ? result : interception.keepingClass(result, handlerFor(names));
        });
        return (RedisConnectionFactory) proxy.getProxy(factory.getClass().getClassLoader());
    }

    private Interception.Handler handlerFor(RedisNames names) {
        return new Interception.Handler() {
            @Override
            public @Nullable Object handle(Object target, Method method, Object[] arguments) throws Throwable {
                Object result = Interception.proceed(target, method, arguments);
                return switch (method.getName()) {
                    case "commands", "keyCommands", "stringCommands" ->
                        result == null ? null : interception.keepingInterfaces(result, this);
                    default -> arguments.length == 0 ? result : after(method.getName(), arguments, result, names);
                };
            }
        };
    }

    private static @Nullable Object after(
            String command, Object[] arguments, @Nullable Object result, RedisNames names) {
        Object last = arguments[arguments.length - 1];
        List<byte[]> keys = arguments[0] instanceof byte[][] several
                ? List.of(several)
                : arguments[0] instanceof byte[] one ? List.of(one) : List.of();
        switch (command) {
            case "del", "unlink", "getDel", "delex" -> names.deleted(keys);
            case "set", "setEx", "pSetEx", "getSet", "setGet" -> keys.forEach(names::written);
            case "get", "mGet", "exists" -> keys.forEach(names::read);
            case "keys" -> {
                if (result instanceof Set<?> found && last instanceof byte[] pattern) {
                    Set<Object> all = new LinkedHashSet<>(found);
                    all.addAll(names.standInsFor(pattern));
                    return all;
                }
            }
            case "scan" -> {
                if (result instanceof Cursor<?> found && last instanceof ScanOptions options) {
                    byte[] pattern = options.getBytePattern();
                    return pattern == null ? found : withMore(found, names.standInsFor(pattern));
                }
            }
            default -> {}
        }
        return result;
    }

    /** The methods of a cursor differ between versions of Spring Data, hence the proxy. */
    private static Object withMore(Cursor<?> cursor, Collection<byte[]> more) {
        if (more.isEmpty()) {
            return cursor;
        }
        Deque<byte[]> rest = new ArrayDeque<>(more);
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "hasNext" -> !rest.isEmpty() || cursor.hasNext();
            case "next" -> rest.isEmpty() ? cursor.next() : rest.remove();
            default ->
                method.isDefault()
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : Interception.proceed(cursor, method, arguments == null ? new Object[0] : arguments);
        };
        return Proxy.newProxyInstance(Cursor.class.getClassLoader(), new Class<?>[] {Cursor.class}, handler);
    }
}
