package io.seawall.drill;

/** A row of the product table. Each price change raises {@code version} by one. */
public record Product(int id, String name, int priceCents, int version) {

    /** The product of the flash sale. The catalogue's products are numbered from one. */
    static final int ON_SALE = 0;
}
