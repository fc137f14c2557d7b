package io.seawall.benchmarks.hits;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** A mutable value of about 1 KB as JSON. */
public final class Product implements Serializable {
    public long id;
    public String name = "";
    public BigDecimal price = BigDecimal.ZERO;
    public int stock;
    public String description = "";
    public List<String> images = new ArrayList<>();

    static Product of(long id) {
        Product product = new Product();
        product.id = id;
        product.name = "Stainless steel kettle, 1.7 litres";
        product.price = new BigDecimal("199.00");
        product.stock = 1_000;
        product.description = "Boils water. ".repeat(50);
        for (int image = 0; image < 8; image++) {
            product.images.add("/images/products/" + id + "/large-" + image + ".jpg");
        }
        return product;
    }
}
