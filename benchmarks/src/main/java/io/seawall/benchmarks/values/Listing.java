package io.seawall.benchmarks.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/** A product's page of about 20 KB as JSON. No sentence occurs twice, and its ids, prices and dates are random. */
record Listing(long id, List<String> description, List<Variant> variants, List<Review> reviews) {
    private static final int PARAGRAPHS = 6;
    private static final List<String> PROSE = readProse();

    record Variant(
            String sku,
            String barcode,
            String title,
            BigDecimal price,
            BigDecimal listPrice,
            String currency,
            String image,
            List<Stock> stock,
            Instant updatedAt) {}

    record Stock(String warehouse, int available, int reserved) {}

    record Review(long id, String author, int stars, boolean verifiedPurchase, String text, Instant createdAt) {}

    static Listing of(long id) {
        Random random = new Random(id);
        List<Variant> variants = new ArrayList<>();
        for (String colour : List.of("Matt black 哑光黑", "Cream 奶油白", "Steel 不锈钢", "Sage 鼠尾草绿", "Copper 古铜", "Navy 藏青")) {
            for (String size : List.of("600 ml", "900 ml")) {
                for (String plug : List.of("CN", "EU", "UK")) {
                    variants.add(variant(colour + ", " + size + ", " + plug + " plug", random));
                }
            }
        }
        List<Review> reviews = new ArrayList<>();
        for (String text : PROSE.subList(PARAGRAPHS, PROSE.size())) {
            reviews.add(new Review(
                    random.nextInt(100_000_000),
                    "user_" + Integer.toString(random.nextInt(1 << 30), 36),
                    3 + random.nextInt(3),
                    random.nextBoolean(),
                    text,
                    time(random)));
        }
        return new Listing(id, new ArrayList<>(PROSE.subList(0, PARAGRAPHS)), variants, reviews);
    }

    /** Returns the sentences alone, which compress less well. */
    static String prose() {
        return String.join(" ", PROSE);
    }

    private static Variant variant(String title, Random random) {
        List<Stock> stock = new ArrayList<>();
        for (String warehouse : List.of("Shanghai", "Rotterdam", "Leeds")) {
            stock.add(new Stock(warehouse, random.nextInt(2_000), random.nextInt(40)));
        }
        int price = 399 + 10 * random.nextInt(20);
        return new Variant(
                "KT-" + (100_000 + random.nextInt(900_000)),
                "69" + random.nextLong(10_000_000_000L, 100_000_000_000L),
                title,
                BigDecimal.valueOf(price * 100L, 2),
                BigDecimal.valueOf((price + 100) * 100L, 2),
                "CNY",
                "https://images.example.com/products/kettles/" + Long.toHexString(random.nextLong()) + ".jpg",
                stock,
                time(random));
    }

    private static Instant time(Random random) {
        return Instant.parse("2025-01-01T00:00:00Z").plusSeconds(random.nextInt(30_000_000));
    }

    private static List<String> readProse() {
        try (InputStream in = Objects.requireNonNull(Listing.class.getResourceAsStream("listing.txt"))) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
