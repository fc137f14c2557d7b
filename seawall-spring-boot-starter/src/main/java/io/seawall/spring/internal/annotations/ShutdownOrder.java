package io.seawall.spring.internal.annotations;

import io.seawall.Seawall;
import io.seawall.spi.Store;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;

/**
 * Keeps Seawall open while the application's beans are destroyed. Spring cannot tell that a bean with caching
 * annotations depends on it, and destroys beans in the reverse order of their registration.
 */
final class ShutdownOrder {
    private ShutdownOrder() {}

    /** Reserves the first places in that order. A bean keeps its place when Spring registers its real callback. */
    static void closeSeawallLast(BeanFactory beans) {
        if (beans instanceof DefaultListableBeanFactory factory) {
            for (Class<?> type : List.of(Store.class, Seawall.class)) {
                for (String name : factory.getBeanNamesForType(type, false, false)) {
                    if (!factory.containsSingleton(name)) {
                        factory.registerDisposableBean(name, () -> {});
                    }
                }
            }
        }
    }
}
