package io.seawall.benchmarks.harm;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.io.Serializable;

/** A row of the shop's one table. */
@Entity
public class Product {
    static final int ROWS = 10_000;

    @Id
    private long id;

    private String name = "";

    @SuppressWarnings("UnusedVariable") // Hibernate reads it.
    private int sold;

    /** What is cached of a product. */
    public record Summary(long id, String name) implements Serializable {}

    protected Product() {}

    Summary summary() {
        return new Summary(id, name);
    }

    void sell() {
        sold++;
    }
}
