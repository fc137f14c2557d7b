package example;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.stereotype.Service;

/** Reads a key twice through {@code @Cacheable}, and runs until its input ends. */
@SpringBootApplication
@EnableCaching
public class Main {
    public record Product(long id, String name) {}

    @Service
    public static class Products {
        private final AtomicInteger loads = new AtomicInteger();

        @Cacheable("product")
        public Product find(long id) {
            loads.incrementAndGet();
            return new Product(id, "kettle");
        }

        public int loads() {
            return loads.get();
        }
    }

    public static void main(String[] args) throws IOException {
        try (ConfigurableApplicationContext context = SpringApplication.run(Main.class, args)) {
            Products products = context.getBean(Products.class);
            products.find(42);
            System.out.println(products.find(42).name() + " loads=" + products.loads());
            System.in.read();
        }
    }
}
