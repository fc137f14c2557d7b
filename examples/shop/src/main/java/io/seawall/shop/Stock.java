package io.seawall.shop;

/** What a product's stock page shows. */
public record Stock(int remaining, boolean soldOut) {

    static Stock of(int remaining) {
        return new Stock(remaining, remaining == 0);
    }
}
