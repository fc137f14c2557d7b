package io.seawall.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.seawall.Campaign;
import io.seawall.CodecException;
import io.seawall.HotKey;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.redis.RedisStore;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/**
 * An application that takes one command per line, with tabs between the words, and answers each with one line. It is
 * compiled against each version, so it must stay one file and use only the API that the released version documents.
 */
public final class Driver {
    /** Names the version that made it, so that a reader can tell whose value it got. */
    public record Product(String madeBy, String key, BigDecimal price, Instant added, List<String> tags) {}

    public record Sku(long product, String colour) {}

    public record Shelf(String madeBy, List<String> names, Object extra) {}

    private final String version;
    private final String redis;
    private final AtomicInteger loads = new AtomicInteger();
    private final Map<String, Cache<?>> caches = new HashMap<>();
    private volatile CountDownLatch loadsMayEnd = new CountDownLatch(0);
    private CompletableFuture<Product> pendingGet;
    private Seawall seawall;
    private SeawallCache<String, Shelf> shelves;
    private ConfigurableApplicationContext spring;

    private Driver(String version, String redis) {
        this.version = version;
        this.redis = redis;
    }

    /** Takes the version's name and the address of Redis, and runs until its input ends. */
    public static void main(String[] args) throws IOException {
        PrintStream answers = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        Driver driver = new Driver(args[0], args[1]);
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            List<String> words = List.of(line.split("\t"));
            answers.println(driver.run(words.get(0), words.subList(1, words.size())));
        }
        driver.stop();
    }

    private Object run(String command, List<String> args) {
        return switch (command) {
            case "start" -> done(() -> start(settings(args)));
            case "startSpring" -> done(() -> startSpring(args.get(0)));
            case "stop" -> done(this::stop);
            case "isDegraded" -> seawall.health().isDegraded();
            case "loads" -> loads.get();
            case "holdLoads" -> done(() -> loadsMayEnd = new CountDownLatch(1));
            case "releaseLoads" -> done(loadsMayEnd::countDown);
            case "endGet" -> pendingGet.join();
            case "setFleetSettings" -> done(() -> seawall.fleetSettings().replace(settings(args)));
            case "fleetSettings" -> seawall.fleetSettings().get();
            case "addCampaign" -> done(() -> addCampaign(args.get(0), args.get(1), args.subList(2, args.size())));
            case "cancelCampaign" -> seawall.fleetSettings().cancelCampaign(args.get(0));
            case "campaigns" ->
                seawall.fleetSettings().campaigns().stream()
                        .map(Driver::describe)
                        .toList();
            case "shelf" -> shelf(args.get(0));
            case "putShelf" ->
                shelves.put(args.get(0), new Shelf(version, List.of(args.get(1).repeat(2_000)), null));
            case "cacheable" -> spring.getBean(Offers.class).find(Long.parseLong(args.get(0)), args.get(1));
            case "cacheEvict" ->
                done(() -> spring.getBean(Offers.class).evict(Long.parseLong(args.get(0)), args.get(1)));
            default -> run(command, caches.get(args.get(0)), args.size() > 1 ? args.get(1) : "");
        };
    }

    private <K> Object run(String command, Cache<K> target, String text) {
        SeawallCache<K, Product> cache = target.cache();
        K key = text.isEmpty() ? null : target.parseKey().apply(text);
        return switch (command) {
            case "get" -> cache.get(key);
            case "beginGet" -> done(() -> pendingGet = cache.getAsync(key));
            case "put" -> cache.put(key, product(version + " put", key));
            case "invalidate" -> cache.invalidate(key);
            case "clear" -> cache.clear();
            case "markHot" -> done(() -> cache.markHot(key, Duration.ofHours(1)));
            case "unmarkHot" -> done(() -> cache.unmarkHot(key));
            case "isHot" -> cache.isHot(key);
            case "busiestKeys" -> cache.hotKeys(10).stream().map(HotKey::key).toList();
            case "maxLoads" -> cache.settings().maxLoads();
            case "localHits" -> cache.stats().localHits();
            case "waits" -> cache.stats().waits();
            default -> throw new IllegalArgumentException("There is no command " + command);
        };
    }

    private record Cache<K>(SeawallCache<K, Product> cache, Function<String, K> parseKey) {}

    private void start(Map<String, String> settings) {
        stop();
        seawall = Seawall.builder()
                .store(RedisStore.connect(redis))
                .settings(settings)
                .build();
        addCache("product", Long.class, Long::valueOf);
        addCache("page:v2", String.class, text -> text);
        addCache("stock", Sku.class, text -> new Sku(text.length(), text));
        shelves = seawall.cache("shelf", String.class, Shelf.class).build(this::loadShelf);
    }

    private <K> void addCache(String name, Class<K> keyType, Function<String, K> parseKey) {
        caches.put(name, new Cache<>(seawall.cache(name, keyType, Product.class).build(this::load), parseKey));
    }

    private void startSpring(String namespace) {
        stop();
        SpringApplication application = new SpringApplication(Application.class);
        application.addInitializers(context -> context.getBeanFactory().registerSingleton("driver", this));
        spring = application.run(
                "--spring.data.redis.url=" + redis, "--seawall.namespace=" + namespace, "--seawall.redis.timeout=20s");
        seawall = spring.getBean(Seawall.class);
    }

    /** Closing waits for the values that are on their way to Redis. */
    private void stop() {
        loadsMayEnd.countDown();
        if (spring != null) {
            spring.close();
        } else if (seawall != null) {
            seawall.close();
        }
        spring = null;
        seawall = null;
        loads.set(0);
    }

    /** The database has every key but 404. */
    private Product load(Object key) throws InterruptedException {
        loads.incrementAndGet();
        if (!loadsMayEnd.await(1, MINUTES)) {
            throw new IllegalStateException("The load was never released");
        }
        return key.equals(404L) ? null : product(version + " load", key);
    }

    private Shelf loadShelf(String shape) {
        loads.incrementAndGet();
        List<String> names = List.of("tea");
        return switch (shape) {
            case "marked" -> new Shelf(version, names, null);
            case "wrapped" -> new Shelf(version, Collections.unmodifiableList(new ArrayList<>(names)), null);
            case "undeclared" -> new Shelf(version, names, new Sku(1, "red"));
            case "long" -> new Shelf(version, List.of("tea", "green ".repeat(2_000)), null);
            case "live" -> new Shelf(version, names, Thread.currentThread());
            default -> throw new IllegalArgumentException("There is no shape " + shape);
        };
    }

    private Object shelf(String shape) {
        try {
            return shelves.get(shape);
        } catch (CodecException refusal) {
            return "refused";
        }
    }

    private void addCampaign(String name, String product, List<String> settings) {
        Instant now = Instant.now();
        seawall.fleetSettings()
                .addCampaign(new Campaign(
                        name,
                        now.minusSeconds(60),
                        now.plusSeconds(3_600),
                        Map.of("product", List.of(product)),
                        settings(settings)));
    }

    private static List<Object> describe(Campaign campaign) {
        return List.of(campaign.name(), campaign.start(), campaign.end(), campaign.keys(), campaign.settings());
    }

    private static Product product(String madeBy, Object key) {
        return new Product(madeBy, key.toString(), new BigDecimal("19.90"), Instant.now(), List.of("tea", "茶"));
    }

    private static Map<String, String> settings(List<String> pairs) {
        Map<String, String> settings = new HashMap<>();
        pairs.stream().map(pair -> pair.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
        return settings;
    }

    private static String done(Runnable action) {
        action.run();
        return "done";
    }

    @EnableAutoConfiguration
    public static class Application {
        @Bean
        Offers offers(Driver driver) {
            return new Offers(driver);
        }
    }

    public static class Offers {
        private final Driver driver;

        Offers(Driver driver) {
            this.driver = driver;
        }

        @Cacheable("offer")
        public List<Product> find(long id, String region) {
            driver.loads.incrementAndGet();
            return id == 404 ? null : List.of(product(driver.version + " load", id + region));
        }

        @CacheEvict("offer")
        public void evict(long id, String region) {}
    }
}
