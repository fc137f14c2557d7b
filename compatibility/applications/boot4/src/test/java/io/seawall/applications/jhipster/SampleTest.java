package io.seawall.applications.jhipster;

import static io.seawall.applications.Deployment.REDISSON;
import static io.seawall.applications.Deployment.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.applications.Deployment;
import io.seawall.applications.Deployment.Outcome;
import io.seawall.applications.jhipster.Sample.Accounts;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.cache.CacheManager;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.ApplicationContext;

class SampleTest {
    @Test
    void bootStillMakesTheJCacheManagerThatHibernateNeeds() {
        Outcome outcome = Deployment.onBothCaches(nodes -> {
            ApplicationContext node = nodes.start(
                    Sample.class,
                    without(REDISSON),
                    "spring.cache.jcache.provider=org.ehcache.jsr107.EhcacheCachingProvider");
            Accounts accounts = node.getBean(Accounts.class);
            accounts.open(1, "ann");
            return List.of(
                    accounts.owner(1),
                    accounts.owner(1),
                    node.getBean(CacheManager.class).getClass(),
                    node.getBean(javax.cache.CacheManager.class)
                            .getCache("account")
                            .iterator()
                            .hasNext());
        });

        assertThat(outcome).isEqualTo(new Outcome(List.of("ann", "ann", JCacheCacheManager.class, true), 1, Set.of()));
    }
}
