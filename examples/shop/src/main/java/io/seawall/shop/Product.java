package io.seawall.shop;

/** What a product's page shows. It seldom changes, so it is cached apart from the stock. */
public record Product(long id, String name, int priceCents) {}
