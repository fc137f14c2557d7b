package io.seawall.shop;

import io.seawall.spring.CacheCustomizer;
import io.seawall.spring.Preheat;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;

/** One instance of the shop. */
@SpringBootApplication
@EnableCaching
public class ShopApplication {

    public static void main(String[] arguments) {
        SpringApplication.run(ShopApplication.class, arguments);
    }

    /** The products on sale are in Redis before this instance reports ready. */
    @Bean
    Preheat<Long> productsOnSale(Shop shop, ShopRepository repository) {
        return Preheat.of("product", Long.class, shop::product).withKeys(repository::idsOnSale);
    }

    /** Requests for ids that do not exist reach neither the database nor Redis's memory. */
    @Bean
    CacheCustomizer<Long, Product> existingProducts(ShopRepository repository) {
        return CacheCustomizer.of("product", Long.class, Product.class).existingKeys(repository::allIds);
    }
}
