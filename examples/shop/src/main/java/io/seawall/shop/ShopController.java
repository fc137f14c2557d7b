package io.seawall.shop;

import java.util.List;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/products")
class ShopController {
    private final Shop shop;

    ShopController(Shop shop) {
        this.shop = shop;
    }

    @GetMapping
    ResponseEntity<List<Product>> list(@RequestParam(defaultValue = "0") int page) {
        return page < 0 ? ResponseEntity.badRequest().build() : ResponseEntity.ok(shop.list(page));
    }

    @PutMapping("/{id}/price")
    ResponseEntity<Void> setPrice(@PathVariable long id, @RequestParam int cents) {
        if (cents < 0) {
            return ResponseEntity.badRequest().build();
        }
        return ResponseEntity.status(shop.setPrice(id, cents) ? HttpStatus.NO_CONTENT : HttpStatus.NOT_FOUND)
                .build();
    }

    @GetMapping("/{id}")
    ResponseEntity<Product> product(@PathVariable long id) {
        return ResponseEntity.of(shop.product(id));
    }

    @GetMapping("/{id}/stock")
    ResponseEntity<Stock> stock(@PathVariable long id) {
        return ResponseEntity.of(shop.stock(id));
    }

    @PostMapping("/{id}/orders")
    ResponseEntity<Void> buy(@PathVariable long id, @RequestParam long buyer) {
        Optional<Stock> stock = shop.stock(id);
        if (stock.isEmpty()) {
            return ResponseEntity.notFound().build();
        }
        // The cached stock keeps latecomers away from the database. It may lag, so it never grants an item.
        boolean bought = !stock.get().soldOut() && shop.buy(id, buyer);
        return ResponseEntity.status(bought ? HttpStatus.CREATED : HttpStatus.CONFLICT)
                .build();
    }
}
