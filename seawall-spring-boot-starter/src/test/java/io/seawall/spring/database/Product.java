package io.seawall.spring.database;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.ArrayList;
import java.util.List;

@Entity
class Product {
    @Id
    String id;

    int cents;

    @ElementCollection
    List<String> tags = new ArrayList<>();

    Product() {}

    Product(String id, int cents) {
        this.id = id;
        this.cents = cents;
    }
}
