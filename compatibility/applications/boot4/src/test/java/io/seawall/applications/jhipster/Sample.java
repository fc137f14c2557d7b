package io.seawall.applications.jhipster;

import io.seawall.applications.Database;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.cache.jcache.ConfigSettings;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.cache.autoconfigure.JCacheManagerCustomizer;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.annotation.Transactional;

/** Shaped like JHipster's sample: Boot makes a JCache manager on Ehcache, which serves annotations and Hibernate. */
@EnableCaching
@EnableAutoConfiguration
@Import(Sample.Accounts.class)
class Sample {
    @Entity(name = "Account")
    @Cache(usage = CacheConcurrencyStrategy.READ_WRITE, region = "account")
    static class Account {
        @Id
        long id;

        String owner;
    }

    static class Accounts {
        private final EntityManager entities;
        private final Database database;

        Accounts(EntityManager entities, Database database) {
            this.entities = entities;
            this.database = database;
        }

        @Transactional
        public void open(long id, String owner) {
            Account account = new Account();
            account.id = id;
            account.owner = owner;
            entities.persist(account);
        }

        @Cacheable("ownerById")
        @Transactional(readOnly = true)
        public String owner(long id) {
            return database.counted(entities.find(Account.class, id).owner);
        }
    }

    @Bean
    HibernatePropertiesCustomizer secondLevelCache(CacheManager jcache) {
        return properties -> properties.put(ConfigSettings.CACHE_MANAGER, jcache);
    }

    @Bean
    JCacheManagerCustomizer caches() {
        return jcache -> {
            jcache.createCache("account", new MutableConfiguration<>().setStoreByValue(false));
            jcache.createCache("ownerById", new MutableConfiguration<>().setStoreByValue(false));
        };
    }
}
