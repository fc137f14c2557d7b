package io.seawall.benchmarks.hits;

import io.seawall.benchmarks.peers.Copyable;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;

/** A mutable value of about 1 KB as JSON, with nested lists, decimals and dates. */
@SuppressWarnings({"JavaUtilDate", "NullAway.Init"}) // A plain bean, whose fields are set after it is made.
public final class Product implements Serializable, Copyable {
    private static final Instant CREATED = Instant.parse("2024-03-01T09:30:00Z");

    public long id;
    public String name;
    public BigDecimal price;
    public String description;
    public Instant created;
    public Date updated;
    public List<String> images;
    public List<Variant> variants;

    /** One colour of a product. */
    public static final class Variant implements Serializable {
        public String sku;
        public BigDecimal price;
        public int stock;
        public LocalDate available;
        public List<String> options;

        private static Variant of(long id, String colour) {
            Variant variant = new Variant();
            variant.sku = "KT-" + id + "-" + colour;
            variant.price = new BigDecimal("209.50");
            variant.stock = 1_000;
            variant.available = LocalDate.of(2024, 4, 1);
            variant.options = new ArrayList<>(List.of(colour, "230 V"));
            return variant;
        }

        private Variant copy() {
            Variant copy = new Variant();
            copy.sku = sku;
            copy.price = price;
            copy.stock = stock;
            copy.available = available;
            copy.options = new ArrayList<>(options);
            return copy;
        }
    }

    static Product of(long id) {
        Product product = new Product();
        product.id = id;
        product.name = "Stainless steel kettle, 1.7 litres";
        product.price = new BigDecimal("199.00");
        product.description = "Boils water. ".repeat(30);
        product.created = CREATED.plusSeconds(id);
        product.updated = Date.from(CREATED.plusSeconds(2 * id));
        product.images = new ArrayList<>();
        for (int image = 0; image < 4; image++) {
            product.images.add("/images/products/" + id + "/large-" + image + ".jpg");
        }
        product.variants = new ArrayList<>();
        for (String colour : List.of("black", "white", "silver")) {
            product.variants.add(Variant.of(id, colour));
        }
        return product;
    }

    @Override
    public Product copy() {
        Product copy = new Product();
        copy.id = id;
        copy.name = name;
        copy.price = price;
        copy.description = description;
        copy.created = created;
        copy.updated = new Date(updated.getTime());
        copy.images = new ArrayList<>(images);
        copy.variants = new ArrayList<>(variants.size());
        for (Variant variant : variants) {
            copy.variants.add(variant.copy());
        }
        return copy;
    }
}
