package io.seawall.spring.managers;

import static io.seawall.spring.managers.OwnManagers.as;
import static io.seawall.spring.managers.OwnManagers.runAs;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.SideBySide;
import io.seawall.spring.dropin.SideBySide.Outcome;
import io.seawall.spring.managers.OwnManagers.Reads;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

class BootsTenantsTest {
    static class Prefixed {
        @Bean
        RedisCacheConfiguration configuration() {
            return RedisCacheConfiguration.defaultCacheConfig()
                    .computePrefixWith(name -> name + "::" + OwnManagers.TENANT.get() + ":");
        }

        @Bean
        CacheResolver byArgument(ApplicationContext beans) {
            return call -> List.of(beans.getBean(CacheManager.class).getCache((String) call.getArgs()[1]));
        }
    }

    @Test
    void aClearReachesItsTenantAndThePrefixesBelowItThatOnlyAnotherNodeHasUsed() throws Exception {
        List<String> tenants = List.of("north", "north:ann", "south");
        try (SideBySide both = new SideBySide(List.of(Prefixed.class, Reads.class), "spring.cache.type=redis")) {
            Outcome outcome = both.same(nodes -> {
                Reads here = nodes.first.getBean(Reads.class);
                tenants.forEach(tenant -> as(tenant, () -> here.read("", "price", 1, "old")));
                runAs("north", () -> nodes.second.getBean(Reads.class).clear("", "price"));
                return tenants.stream()
                        .map(tenant -> as(tenant, () -> here.read("", "price", 1, "new")))
                        .toList();
            });
            assertThat(outcome).isEqualTo(new Outcome(List.of("new", "new", "old"), 5));
        }
    }
}
