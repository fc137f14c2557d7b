package io.seawall.spring.internal.annotations;

import java.lang.reflect.Method;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopContext;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.util.ReflectionUtils;

/**
 * The rest of a call's advice and its method. It can run again, on any thread and after the call has returned, as a
 * background reload does. So it sets up the thread-locals in which aspects find the invocation and the proxy.
 */
record DetachedInvocation(ProxyMethodInvocation invocation) implements Supplier<@Nullable Object> {
    /** Spring has no public way to set the current proxy. */
    private static final Method SET_CURRENT_PROXY =
            Objects.requireNonNull(ReflectionUtils.findMethod(AopContext.class, "setCurrentProxy", Object.class));

    static {
        ReflectionUtils.makeAccessible(SET_CURRENT_PROXY);
    }

    @Override
    public @Nullable Object get() {
        if (!(invocation.getProxy() instanceof Advised proxy && proxy.isExposeProxy())) {
            return proceed();
        }
        Object outer = ReflectionUtils.invokeMethod(SET_CURRENT_PROXY, null, proxy);
        try {
            return proceed();
        } finally {
            ReflectionUtils.invokeMethod(SET_CURRENT_PROXY, null, new Object[] {outer});
        }
    }

    private @Nullable Object proceed() {
        try {
            return ExposeInvocationInterceptor.INSTANCE.invoke(invocation.invocableClone());
        } catch (Throwable failure) {
            throw new ThrowableWrapper(failure);
        }
    }
}
