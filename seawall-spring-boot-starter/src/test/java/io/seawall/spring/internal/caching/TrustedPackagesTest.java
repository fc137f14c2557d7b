package io.seawall.spring.internal.caching;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.Seawall;
import io.seawall.spring.Control;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

class TrustedPackagesTest {
    private static final String OWN = TrustedPackagesTest.class.getPackageName();

    @SpringBootApplication(
            scanBasePackages = {"${base}.module, shop.web", "com.*"},
            scanBasePackageClasses = Seawall.class)
    static class Application {}

    static class Names {
        @Cacheable("name")
        public String find() {
            return "tea";
        }
    }

    @Test
    void theApplicationsPackagesAreThoseThatItScans() {
        assertThat(packagesOf(Map.of("base", "shop"), Application.class))
                .containsExactlyInAnyOrder("shop.main", OWN, "shop.module", "shop.web", "io.seawall");
    }

    @Test
    void aBeanAddsItsPackageOnlyIfItCaches() {
        assertThat(packagesOf(Map.of(), Names.class, Control.class)).containsExactlyInAnyOrder("shop.main", OWN);
    }

    @Test
    void theSettingAddsMore() {
        assertThat(packagesOf(Map.of("seawall.trusted-packages", "org.money, org.units")))
                .containsExactlyInAnyOrder("shop.main", "org.money", "org.units");
    }

    private static Set<String> packagesOf(Map<String, Object> properties, Class<?>... beans) {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", properties));
            context.getBeanFactory().registerSingleton("environment", context.getEnvironment());
            AutoConfigurationPackages.register(context, "shop.main");
            for (Class<?> bean : beans) {
                context.register(bean);
            }
            return TrustedPackages.of(context.getBeanFactory());
        }
    }
}
