package example;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.redis.RedisStore;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Reads a key twice, and runs until its input ends. The arguments are the address of Redis and a namespace. */
public class Main {
    public record Product(long id, String name) {}

    public static void main(String[] args) throws IOException {
        AtomicInteger loads = new AtomicInteger();
        try (Seawall seawall = Seawall.builder()
                .store(RedisStore.connect(args[0]))
                .settings(Map.of("namespace", args[1]))
                .build()) {
            SeawallCache<Long, Product> products = seawall.cache("product", Long.class, Product.class)
                    .build(id -> {
                        loads.incrementAndGet();
                        return new Product(id, "kettle");
                    });
            products.get(42L);
            System.out.println(products.get(42L).name() + " loads=" + loads);
            System.in.read();
        }
    }
}
