package io.seawall.docs;

import io.seawall.Seawall;
import io.seawall.SeawallCache;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the examples in the docs take as given. Each one is compiled as the body of {@link #run}. */
public abstract class Shop {
    protected final Repository repository = new Repository();
    protected Seawall seawall;
    protected SeawallCache<Long, Product> products;

    public record Product(long id, String name, int price) {}

    /** Stands for the application's data access. */
    public static final class Repository {
        private final Map<Long, Product> rows = new ConcurrentHashMap<>(
                Map.of(42L, new Product(42, "Kettle", 100), 43L, new Product(43, "Teapot", 60)));

        public Product find(long id) {
            return rows.get(id);
        }

        public Map<Long, Product> findAll(Set<Long> ids) {
            return ids.stream().filter(rows::containsKey).collect(Collectors.toMap(id -> id, rows::get));
        }

        public List<Product> search(String text) {
            return rows.values().stream()
                    .filter(product -> product.name().contains(text))
                    .toList();
        }

        public Stream<Long> allIds() {
            return rows.keySet().stream();
        }

        public void insert(Product product) {
            rows.put(product.id(), product);
        }

        public void setPrice(long id, int price) {
            rows.put(id, new Product(id, find(id).name(), price));
        }
    }

    protected abstract void run() throws Exception;

    final void runOn(Seawall node) throws Exception {
        seawall = node;
        products = node.cache("product", Long.class, Product.class).build(repository::find);
        run();
    }
}
