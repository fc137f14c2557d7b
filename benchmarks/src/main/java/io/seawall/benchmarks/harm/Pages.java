package io.seawall.benchmarks.harm;

import io.seawall.OverloadedException;
import jakarta.persistence.EntityManager;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Calls the cached methods: in no transaction, in one that has read, and in one that has written. */
@RestController
public class Pages {
    private final Catalogue catalogue;
    private final EntityManager entities;

    Pages(Catalogue catalogue, EntityManager entities) {
        this.catalogue = catalogue;
        this.entities = entities;
    }

    @GetMapping("/plain/{id}")
    public Product.Summary plain(@PathVariable("id") long id) {
        return catalogue.find(id);
    }

    @GetMapping("/read/{id}")
    @Transactional(readOnly = true)
    public Product.Summary afterRead(@PathVariable("id") long id) {
        anyProduct();
        return catalogue.find(id);
    }

    @GetMapping("/write/{id}")
    @Transactional
    public Product.Summary afterWrite(@PathVariable("id") long id) {
        anyProduct().sell();
        entities.flush();
        return catalogue.find(id);
    }

    @GetMapping("/withdrawn/{id}")
    public Product.Summary withdrawn(@PathVariable("id") long id) {
        return catalogue.findWithdrawn(id);
    }

    @ExceptionHandler
    public ResponseEntity<String> onWithdrawn(ResponseStatusException thrown) {
        return ResponseEntity.status(thrown.getStatusCode()).body(thrown.getMessage());
    }

    @ExceptionHandler
    public ResponseEntity<String> onOverload(OverloadedException thrown) {
        return ResponseEntity.status(HttpStatus.TOO_MANY_REQUESTS).body(thrown.getMessage());
    }

    private Product anyProduct() {
        return entities.find(Product.class, ThreadLocalRandom.current().nextLong(Product.ROWS));
    }
}
