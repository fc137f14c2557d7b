package io.seawall.spring.dropin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.seawall.spring.Control;
import io.seawall.spring.dropin.Deployment.Loads;
import io.seawall.spring.dropin.KeyShapes.Colour;
import io.seawall.spring.dropin.KeyShapes.Email;
import io.seawall.spring.dropin.KeyShapes.Filter;
import io.seawall.spring.dropin.KeyShapes.Level;
import io.seawall.spring.dropin.KeyShapes.Login;
import io.seawall.spring.dropin.KeyShapes.Options;
import io.seawall.spring.dropin.KeyShapes.OrderId;
import io.seawall.spring.dropin.KeyShapes.Page;
import io.seawall.spring.dropin.KeyShapes.Query;
import io.seawall.spring.dropin.KeyShapes.Request;
import io.seawall.spring.dropin.KeyShapes.Scoped;
import io.seawall.spring.dropin.KeyShapes.Size;
import io.seawall.spring.dropin.KeyShapes.Sku;
import io.seawall.spring.dropin.KeyShapes.Token;
import io.seawall.spring.dropin.KeyShapes.UserId;
import io.seawall.spring.dropin.KeyShapes.Wine;
import io.seawall.spring.dropin.SideBySide.Outcome;
import io.seawall.spring.internal.keys.Library;
import io.seawall.spring.internal.keys.Library.Author;
import io.seawall.spring.internal.keys.Library.Book;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Currency;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.security.core.userdetails.User;

class KeysTest {
    private static final UUID ID = new UUID(1, 2);
    private static SideBySide both;

    /** The application's converter gives this its text. */
    record Ticket(long number, String note) {}

    public record Basket(OrderId order, Set<Integer> items) {}

    static class Configuration {
        @Bean
        RedisCacheConfiguration cacheConfiguration() {
            RedisCacheConfiguration configuration = RedisCacheConfiguration.defaultCacheConfig();
            configuration.configureKeyConverters(
                    registry -> registry.addConverter(Ticket.class, String.class, ticket -> "T" + ticket.number()));
            return configuration;
        }
    }

    static class Calls {
        private final Loads loads;

        Calls(Loads loads) {
            this.loads = loads;
        }

        @Cacheable(cacheNames = "any", key = "#key")
        public String read(Object key, String stored) {
            return loads.counted(stored);
        }

        @CacheEvict(cacheNames = "any", key = "#key")
        public void evictBy(Object key) {}

        @Cacheable("lists")
        public String findAll() {
            return loads.counted("all");
        }

        @Cacheable("lists")
        public String findByIds(List<Integer> ids) {
            return loads.counted("ids " + ids);
        }

        @Cacheable("lists")
        public String findBetween(int from, int to) {
            return loads.counted("between");
        }

        @Cacheable(cacheNames = "user", key = "{#id}")
        public String user(long id, String stored) {
            return loads.counted(stored);
        }

        @CachePut(cacheNames = "user", key = "#id")
        public String saveUser(long id, String stored) {
            return stored;
        }

        @CacheEvict("user")
        public void forgetUser(long id) {}

        @Cacheable("search")
        public String search(long shop, Options options) {
            return loads.counted(options.word);
        }

        @CacheEvict("search")
        public void forgetSearch(long shop, Options options) {}

        @Cacheable("sku")
        public String sku(Sku sku) {
            return loads.counted("sku");
        }

        @CacheEvict(cacheNames = "sku", key = "#sku.toString()")
        public void forgetSku(Sku sku) {}

        @Cacheable("ids")
        public String byNumber(long id, String stored) {
            return loads.counted(stored);
        }

        @Cacheable("ids")
        public String byUser(UserId id, String stored) {
            return loads.counted(stored);
        }

        @Cacheable(cacheNames = "ids", key = "#id")
        public String ofUser(UserId id, String stored) {
            return loads.counted(stored);
        }

        @Cacheable(cacheNames = "ids", key = "#basket.order")
        public String ofOrder(Basket basket, String stored) {
            return loads.counted(stored);
        }

        @Cacheable(cacheNames = "ids", key = "#colour")
        public String ofColour(Colour colour, String stored) {
            return loads.counted(stored);
        }

        @Cacheable(cacheNames = "ids", key = "#wine")
        public String ofWine(Wine wine, String stored) {
            return loads.counted(stored);
        }

        @Cacheable(cacheNames = "baskets", key = "#basket.items()")
        public String ofItems(Basket basket, String stored) {
            return loads.counted(stored);
        }

        @Cacheable(cacheNames = "account", key = "#id")
        public String account(UserId id, String stored) {
            return loads.counted(stored);
        }

        @CachePut(cacheNames = "account", key = "#id")
        public String saveAccount(long id, String stored) {
            return stored;
        }

        @CacheEvict(
                cacheNames = {"ids", "baskets"},
                key = "#key")
        public void forgetId(Object key) {}

        @CacheEvict(
                cacheNames = {"any", "lists", "user", "search", "sku", "ids", "baskets", "account"},
                allEntries = true)
        public void reset() {}
    }

    @BeforeAll
    static void start() {
        both = new SideBySide(List.of(Configuration.class, Calls.class));
    }

    @AfterAll
    static void stop() {
        both.close();
    }

    @BeforeEach
    void reset() {
        here(both.spring).reset();
        here(both.seawall).reset();
    }

    static Stream<Arguments> oneEntryOnSpring() {
        return Stream.of(
                arguments(List.of(42L), 42L),
                arguments(42L, List.of("42")),
                arguments(List.of(42, "en"), "42,en"),
                arguments("42,en", List.of(42, "en")),
                arguments(new int[] {1, 2}, List.of(1L, 2L)),
                arguments(new LinkedHashSet<>(List.of(2, 1)), List.of(2, 1)),
                arguments(List.of(), ""),
                arguments(new SimpleKey(42L, "en"), new SimpleKey("42", "en")),
                arguments(new SimpleKey(ID, Colour.RED, Size.SMALL), new SimpleKey(ID.toString(), "RED", "small")),
                arguments(new SimpleKey(LocalDate.of(2030, 1, 31), BigDecimal.ONE), new SimpleKey("2030-01-31", 1)),
                arguments(new SimpleKey(1, List.of(2, 3)), new SimpleKey(1, new long[] {2, 3})),
                arguments(new SimpleKey(1, Set.of(2)), new SimpleKey(1, List.of(2))),
                arguments(new SimpleKey(new UserId(42), "en"), new SimpleKey(42, "en")),
                arguments(new SimpleKey(1, new Filter("tea")), new SimpleKey("1", new Filter("tea"))),
                arguments(new SimpleKey(1, new Token("a")), new SimpleKey(1, new Token("a"))),
                arguments(SimpleKey.EMPTY, "SimpleKey []"),
                arguments(Map.of("id", 42), Map.of("id", "42")),
                arguments(Optional.of(42), Optional.of("42")),
                arguments(Size.SMALL, "SMALL"),
                arguments(Locale.US, "en_US"),
                arguments(Currency.getInstance("EUR"), "EUR"),
                arguments(new UserId(42), 42),
                arguments(new UserId(42), new OrderId(42)),
                arguments(42, new OrderId(42)),
                arguments("SimpleKey [42, en]", new SimpleKey(42, "en")),
                arguments(new Page(1, "tea"), new Page(1, "tea")),
                arguments(new SimpleKey(1, Set.of(new UserId(2))), new SimpleKey(1, List.of(2))),
                arguments(new Scoped("eu", "tea"), "eu:tea"),
                arguments(new Email("Ann@Example.org"), new Email("ann@example.org")),
                arguments(new Request(1, "a trace"), new Request(1, "another")),
                arguments(new Sku(1, "en").toString(), new Sku(1, "en")),
                arguments(new Query("tea", 1), new Query("tea", 1)),
                arguments(new Ticket(7, "new"), new Ticket(7, "closed")),
                arguments(new Ticket(7, "new"), "T7"),
                arguments(PageRequest.of(1, 20, Sort.by("name")), PageRequest.of(1, 20, Sort.by("name"))));
    }

    @ParameterizedTest
    @MethodSource("oneEntryOnSpring")
    void anEvictionLands(Object cached, Object evicted) throws Exception {
        assertThatEvictionLands(cached, evicted);
    }

    static Stream<Arguments> twoEntriesOnSpring() {
        return Stream.of(
                arguments(SimpleKey.EMPTY, "[]"),
                arguments(new SimpleKey(1, 2), "[1,2]"),
                arguments(new SimpleKey((Object) null), Arrays.asList((Object) null)),
                arguments(new SimpleKey(List.of(1)), List.of(List.of(1))),
                arguments(Set.of(1), "{1}"),
                arguments(List.of(1, 2), List.of(2, 1)),
                arguments(new BigDecimal("1.0"), new BigDecimal("1.00")),
                arguments(new Filter("a"), new Filter("b")),
                arguments(new Page(1, "tea"), new Page(2, "tea")),
                arguments(new SimpleKey(1, new Page(1, "tea")), new SimpleKey(1, new Page(2, "tea"))),
                arguments(
                        User.withUsername("ann").password("").roles("A").build(),
                        User.withUsername("ann").password("").roles("B").build()),
                arguments(
                        PageRequest.of(1, 20, Sort.by("name")),
                        PageRequest.of(1, 20, Sort.by("name").descending())));
    }

    @ParameterizedTest
    @MethodSource("twoEntriesOnSpring")
    void differentCallsDoNotAnswerEachOther(Object one, Object other) throws Exception {
        assertThat(both.same(nodes -> readBoth(nodes, one, other)))
                .isEqualTo(new Outcome(List.of("one", "other", "one"), 2));
    }

    static Stream<Arguments> confusedBySpring() {
        return Stream.of(
                arguments(List.of("a,b"), List.of("a", "b")),
                arguments(List.of(42), 42),
                arguments(new UserId(42), new OrderId(42)),
                arguments(new UserId(42), 42L),
                arguments(new SimpleKey(1, List.of(new UserId(2))), new SimpleKey(1, List.of(new OrderId(2)))),
                arguments(new SimpleKey(new UserId(1), 2), new SimpleKey(1, new UserId(2))),
                arguments(new SimpleKey(1, Colour.RED), new SimpleKey(1, Wine.RED)),
                arguments(new SimpleKey("a, b", "c"), new SimpleKey("a", "b, c")),
                arguments(new SimpleKey("a", null), new SimpleKey("a", "null")),
                arguments(new SimpleKey("a, b", "c", new Filter(1)), new SimpleKey("a", "b, c", new Filter(1))),
                arguments(new SimpleKey(1, Level.LOW), new SimpleKey(1, Level.HIGH)),
                arguments(new SimpleKey(1, new Token("Aa")), new SimpleKey(1, new Token("BB"))),
                arguments(SimpleKey.EMPTY, "SimpleKey []"),
                arguments(new Scoped("a:b", "c"), new Scoped("a", "b:c")),
                arguments(new Login("ann", "right"), new Login("ann", "wrong")),
                arguments(LocalDateTime.of(2030, 1, 31, 8, 0, 1), LocalDateTime.of(2030, 1, 31, 8, 0, 2)));
    }

    @ParameterizedTest
    @MethodSource("confusedBySpring")
    void callsThatSpringConfusesStayApart(Object one, Object other) {
        assertThat(readBoth(both.spring, one, other)).containsOnly("one");
        assertThat(readBoth(both.seawall, one, other)).containsExactly("one", "other", "one");
    }

    @Test
    void methodsWhoseKeysPrintAlikeDoNotAnswerEachOther() {
        Function<Deployment, List<String>> calls = nodes -> List.of(
                here(nodes).ofUser(new UserId(1), "user"),
                there(nodes).ofOrder(new Basket(new OrderId(1), Set.of()), "order"),
                here(nodes).ofOrder(new Basket(new OrderId(1), Set.of()), "a miss"),
                here(nodes).ofColour(Colour.RED, "colour"),
                there(nodes).ofWine(Wine.RED, "wine"));

        assertThat(calls.apply(both.spring)).containsExactly("user", "user", "user", "colour", "colour");
        assertThat(calls.apply(both.seawall)).containsExactly("user", "order", "order", "colour", "wine");
    }

    @Test
    void aDeclaredTypeIsEvictedByItsTextOnANodeThatNeverReadIt() throws Exception {
        Basket basket = new Basket(new OrderId(1), Set.of(5));
        Map<Object, Consumer<Calls>> readsByEviction = Map.of(
                1L,
                calls -> calls.ofUser(new UserId(1), ""),
                new UserId(1),
                calls -> calls.ofOrder(basket, ""),
                "RED",
                calls -> calls.ofWine(Wine.RED, ""),
                new SimpleKey("7", "en"),
                calls -> calls.byUser(new UserId(7), "en"),
                "5",
                calls -> calls.ofItems(basket, ""));
        for (Deployment nodes : List.of(both.spring, both.seawall)) {
            try (var fresh = nodes.start(List.of(Configuration.class, Calls.class))) {
                if (nodes.equals(both.spring)) {
                    Control.writeAtOnce(fresh);
                }
                for (var each : readsByEviction.entrySet()) {
                    reset();
                    Outcome outcome = SideBySide.run(
                            same -> {
                                each.getValue().accept(here(nodes));
                                each.getValue().accept(there(nodes));
                                fresh.getBean(Calls.class).forgetId(each.getKey());
                                each.getValue().accept(here(nodes));
                                return "";
                            },
                            nodes);
                    assertThat(outcome.loads()).as("%s", each.getKey()).isEqualTo(2);
                }
            }
        }
    }

    @Test
    void aPutByTheNumberIsReadByTheCachesOnlyKindOfId() throws Exception {
        Outcome outcome = both.same(nodes -> {
            there(nodes).saveAccount(1, "put");
            return here(nodes).account(new UserId(1), "loaded");
        });

        assertThat(outcome).isEqualTo(new Outcome("put", 0));
    }

    @Test
    void argumentsAreNotAList() throws Exception {
        Outcome outcome = both.same(nodes -> List.of(
                here(nodes).findAll(),
                there(nodes).findByIds(List.of()),
                here(nodes).findBetween(1, 2),
                there(nodes).findByIds(List.of(1, 2))));

        assertThat(outcome).isEqualTo(new Outcome(List.of("all", "ids []", "between", "ids [1, 2]"), 4));
    }

    @Test
    void anIdInBracesIsTheId() throws Exception {
        Outcome outcome = both.same(nodes -> {
            here(nodes).user(1, "old");
            there(nodes).saveUser(1, "put");
            String afterPut = here(nodes).user(1, "loaded");
            there(nodes).forgetUser(1);
            return List.of(afterPut, here(nodes).user(1, "new"));
        });

        assertThat(outcome).isEqualTo(new Outcome(List.of("put", "new"), 2));
    }

    @Test
    void aRecordIsEvictedByItsToStringOnANodeThatNeverReadIt() throws Exception {
        Outcome outcome = both.same(nodes -> {
            here(nodes).sku(new Sku(7, "en"));
            there(nodes).forgetSku(new Sku(7, "en"));
            return here(nodes).sku(new Sku(7, "en"));
        });

        assertThat(outcome.loads()).isEqualTo(2);
    }

    @Test
    void aSetIsOneKeyInAnyOrder() {
        here(both.seawall).read(new LinkedHashSet<>(List.of(1, 2)), "first");

        assertThat(there(both.seawall).read(new LinkedHashSet<>(List.of(2, 1)), "second"))
                .isEqualTo("first");
    }

    @Test
    void aUserIsOneKeyWithOrWithoutHerPasswordWhichRedisNeverSees() throws Exception {
        User erased = new User("ann", "{bcrypt}hunter2", List.of());
        erased.eraseCredentials();

        assertThatEvictionLands(new User("ann", "{bcrypt}hunter2", List.of()), erased);
        assertThat(both.seawall.redis.commands().keys("*"))
                .anyMatch(name -> name.contains("User"))
                .noneMatch(name -> name.contains("hunter2"));
    }

    @Test
    void anEntityIsOneKeyWhetherDetachedLoadedOrBehindAProxy() throws Exception {
        try (SessionFactory database = Library.open();
                Session session = database.openSession()) {
            Book detached = database.fromTransaction(own -> own.find(Book.class, 1L));
            Book attached = session.find(Book.class, 1L);

            assertThatEvictionLands(detached, attached);
            assertThat(Hibernate.isInitialized(attached.tags) || Hibernate.isInitialized(attached.author))
                    .isFalse();

            reset();
            Hibernate.initialize(attached.tags);
            assertThatEvictionLands(new SimpleKey(attached, 1), new SimpleKey(detached, 1));

            reset();
            Author stub = new Author();
            stub.id = 1;
            assertThat(attached.author.getClass()).isNotEqualTo(Author.class);
            assertThatEvictionLands(attached.author, stub);
        }
    }

    @Test
    void aCallWithAnArgumentThatHasNoStableTextRunsTheMethod() throws Exception {
        Outcome outcome = both.same(nodes -> {
            there(nodes).forgetSearch(1, new Options());
            return List.of(here(nodes).search(1, new Options()), here(nodes).search(1, new Options()));
        });
        assertThat(outcome.loads()).isEqualTo(2);

        Options reused = new Options();
        here(both.seawall).search(1, reused);
        reused.word = "changed";
        assertThat(here(both.seawall).search(1, reused)).isEqualTo("changed");
    }

    @Test
    void aKeyThatSpringRefusesIsRefused() {
        for (Deployment nodes : List.of(both.spring, both.seawall)) {
            assertThatThrownBy(() -> here(nodes).read(new Options(), "")).hasMessageContaining("toString");
        }
    }

    private static void assertThatEvictionLands(Object cached, Object evicted) throws Exception {
        Outcome outcome = both.same(nodes -> {
            here(nodes).read(cached, "old");
            String hit = there(nodes).read(cached, "a miss");
            there(nodes).evictBy(evicted);
            return List.of(hit, here(nodes).read(cached, "new"));
        });
        assertThat(outcome).isEqualTo(new Outcome(List.of("old", "new"), 2));
    }

    private static List<String> readBoth(Deployment nodes, Object one, Object other) {
        return List.of(
                here(nodes).read(one, "one"),
                there(nodes).read(other, "other"),
                there(nodes).read(one, "again"));
    }

    private static Calls here(Deployment nodes) {
        return nodes.first.getBean(Calls.class);
    }

    private static Calls there(Deployment nodes) {
        return nodes.second.getBean(Calls.class);
    }
}
