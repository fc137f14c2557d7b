package io.seawall.spring.internal.keys;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.support.GenericConversionService;
import org.springframework.util.ReflectionUtils;

/** The converters from keys to text that an application has added to Spring's. */
public final class Converters {
    public static final Converters NONE = new Converters(null);

    private final @Nullable ConversionService service;
    private final Map<Class<?>, Boolean> ownByClass = new ConcurrentHashMap<>();

    public Converters(@Nullable ConversionService service) {
        this.service = service;
    }

    /** Returns null unless one of the application's converters takes this key. */
    @Nullable
    String textOf(Object key) {
        return service != null && takes(key.getClass()) ? String.valueOf(service.convert(key, String.class)) : null;
    }

    boolean takes(Class<?> type) {
        if (service == null || type == String.class) {
            return false;
        }
        Boolean own = ownByClass.get(type);
        return own != null ? own : ownByClass.computeIfAbsent(type, same -> isOwn(service, type));
    }

    /** Returns null unless a converter makes this type from a string. */
    @Nullable
    Object keyOf(String text, Class<?> type) {
        return service != null && service.canConvert(String.class, type) ? service.convert(text, type) : null;
    }

    /** Spring's own are not used, as they lose detail: they print a time to the minute, in the JVM's locale. */
    private static boolean isOwn(ConversionService service, Class<?> type) {
        if (!service.canConvert(type, String.class)) {
            return false;
        } else if (!(service instanceof GenericConversionService)) {
            return true;
        }
        Method getConverter = Objects.requireNonNull(ReflectionUtils.findMethod(
                GenericConversionService.class, "getConverter", TypeDescriptor.class, TypeDescriptor.class));
        ReflectionUtils.makeAccessible(getConverter);
        // Spring wraps a converter in private adapters, which all print as "source -> target : converter".
        String described = String.valueOf(ReflectionUtils.invokeMethod(
                getConverter, service, TypeDescriptor.valueOf(type), TypeDescriptor.valueOf(String.class)));
        return !described
                .substring(described.lastIndexOf(' ') + 1)
                .matches("org\\.springframework\\.(core|format|data|boot)\\..*");
    }
}
