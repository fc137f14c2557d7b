package io.seawall.shop.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/** Calls one node over HTTP, and notes what it showed. Times are the wall clock's, as the orders' are. */
final class NodeClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final JsonMapper JSON = new JsonMapper();

    /** What a node showed and did. Its queries are counted by the node itself. */
    record ReadCounts(
            long productPages,
            long stockPages,
            long buys,
            long sales,
            long productQueries,
            long stockQueries,
            long updates,
            long lastSaleConfirmedAt,
            long firstSoldOutAt,
            long lastInStockAskedAt) {}

    private final URI address;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Runnable::run)
            .build();
    private final LongAdder productPages = new LongAdder();
    private final LongAdder stockPages = new LongAdder();
    private final LongAdder buys = new LongAdder();
    private final LongAdder sales = new LongAdder();
    private final LongAccumulator lastSaleConfirmedAt = new LongAccumulator(Math::max, 0);
    private final LongAccumulator firstSoldOutAt = new LongAccumulator(Math::min, Long.MAX_VALUE);
    private final LongAccumulator lastInStockAskedAt = new LongAccumulator(Math::max, 0);

    NodeClient(URI address) {
        this.address = address;
    }

    void viewProduct(int id) throws IOException, InterruptedException {
        get("/products/" + id);
        productPages.increment();
    }

    /** Returns whether the sale's stock page says "sold out". */
    boolean viewStock() throws IOException, InterruptedException {
        long askedAt = System.currentTimeMillis();
        boolean soldOut = get("/products/" + Database.ON_SALE + "/stock")
                .required("soldOut")
                .booleanValue();
        stockPages.increment();
        if (soldOut) {
            firstSoldOutAt.accumulate(System.currentTimeMillis());
        } else {
            lastInStockAskedAt.accumulate(askedAt);
        }
        return soldOut;
    }

    void buy(int buyer) throws IOException, InterruptedException {
        HttpResponse<String> response = send("POST", "/products/" + Database.ON_SALE + "/orders?buyer=" + buyer);
        if (response.statusCode() == 201) {
            lastSaleConfirmedAt.accumulate(System.currentTimeMillis());
            sales.increment();
        } else {
            require(409, response);
        }
        buys.increment();
    }

    ReadCounts readCounts() throws IOException, InterruptedException {
        return new ReadCounts(
                productPages.sum(),
                stockPages.sum(),
                buys.sum(),
                sales.sum(),
                statements("product"),
                statements("stock"),
                statements("take"),
                lastSaleConfirmedAt.get(),
                firstSoldOutAt.get(),
                lastInStockAskedAt.get());
    }

    private long statements(String kind) throws IOException, InterruptedException {
        return get("/actuator/metrics/shop.statements?tag=kind:" + kind)
                .requiredAt("/measurements/0/value")
                .asLong();
    }

    private JsonNode get(String path) throws IOException, InterruptedException {
        HttpResponse<String> response = send("GET", path);
        require(200, response);
        return JSON.readTree(response.body());
    }

    private HttpResponse<String> send(String method, String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address.resolve(path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .timeout(TIMEOUT)
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString());
    }

    private static void require(int status, HttpResponse<String> response) throws IOException {
        if (response.statusCode() != status) {
            throw new IOException(response.uri() + " answered " + response.statusCode());
        }
    }
}
