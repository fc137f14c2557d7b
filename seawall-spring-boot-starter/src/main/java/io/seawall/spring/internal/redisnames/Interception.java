package io.seawall.spring.internal.redisnames;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Puts a handler in front of an object. It is cheap enough to do for each connection. */
final class Interception {
    private final SpringObjenesis instances = new SpringObjenesis();

    private final ClassValue<Class<?>> subclasses = new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
            Enhancer enhancer = new Enhancer();
            enhancer.setSuperclass(type);
            enhancer.setCallbackType(MethodInterceptor.class);
            try {
                return enhancer.createClass();
            } catch (RuntimeException | LinkageError finalOrHidden) {
                return Object.class;
            }
        }
    };

    private final ClassValue<Class<?>[]> interfaces = new ClassValue<>() {
        @Override
        protected Class<?>[] computeValue(Class<?> type) {
            return ClassUtils.getAllInterfacesForClass(type);
        }
    };

    interface Handler {
        @Nullable
        Object handle(Object target, Method method, Object[] arguments) throws Throwable;
    }

    /** Returns an object of the target's class if that can have a subclass, since applications cast to it. */
    Object keepingClass(Object target, Handler handler) {
        Class<?> subclass = subclasses.get(target.getClass());
        if (subclass == Object.class) {
            return keepingInterfaces(target, handler);
        }
        MethodInterceptor callback = (proxy, method, arguments, direct) -> handler.handle(target, method, arguments);
        Factory proxy = (Factory) instances.newInstance(subclass);
        proxy.setCallbacks(new Callback[] {callback});
        return proxy;
    }

    Object keepingInterfaces(Object target, Handler handler) {
        return Proxy.newProxyInstance(
                target.getClass().getClassLoader(),
                interfaces.get(target.getClass()),
                (proxy, method, arguments) ->
                        handler.handle(target, method, arguments == null ? new Object[0] : arguments));
    }

    static @Nullable Object proceed(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            ReflectionUtils.makeAccessible(method);
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
        }
    }
}
