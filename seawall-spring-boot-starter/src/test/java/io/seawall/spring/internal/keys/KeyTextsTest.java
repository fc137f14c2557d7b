package io.seawall.spring.internal.keys;

import static io.seawall.spring.internal.keys.KeyTexts.CollectionKeys.ARGUMENTS;
import static io.seawall.spring.internal.keys.KeyTexts.CollectionKeys.EXPRESSIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.seawall.CodecException;
import io.seawall.spring.dropin.KeyShapes;
import io.seawall.spring.dropin.KeyShapes.Colour;
import io.seawall.spring.dropin.KeyShapes.Email;
import io.seawall.spring.dropin.KeyShapes.Filter;
import io.seawall.spring.dropin.KeyShapes.Headers;
import io.seawall.spring.dropin.KeyShapes.Login;
import io.seawall.spring.dropin.KeyShapes.Options;
import io.seawall.spring.dropin.KeyShapes.Order;
import io.seawall.spring.dropin.KeyShapes.Patient;
import io.seawall.spring.dropin.KeyShapes.Pin;
import io.seawall.spring.dropin.KeyShapes.Query;
import io.seawall.spring.dropin.KeyShapes.Request;
import io.seawall.spring.dropin.KeyShapes.Scoped;
import io.seawall.spring.dropin.KeyShapes.Size;
import io.seawall.spring.dropin.KeyShapes.Sku;
import io.seawall.spring.dropin.KeyShapes.Token;
import io.seawall.spring.dropin.KeyShapes.UserId;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.security.core.userdetails.User;

class KeyTextsTest {
    private static final String SHAPES = KeyShapes.class.getName() + "$";
    private static final UUID ID = new UUID(1, 2);
    private static final LocalDate DAY = LocalDate.of(2030, 1, 31);

    private final KeyTexts texts = new KeyTexts();
    private final Converters springs =
            new Converters(RedisCacheConfiguration.defaultCacheConfig().getConversionService());

    /** Nodes of the first release use these texts, so they must never change. */
    static Stream<Arguments> released() {
        return Stream.of(
                arguments(42L, "42"),
                arguments("red kettle", "red kettle"),
                arguments("user:42", "user:42"),
                arguments("[1, 2]", "[1, 2]"),
                arguments("{\"word\":\"tea\"}", "{\"word\":\"tea\"}"),
                arguments("items[0]", "items[0]"),
                arguments(Size.SMALL, "SMALL"),
                arguments(ID, ID.toString()),
                arguments(DAY, "2030-01-31"),
                arguments(LocalDateTime.of(2030, 1, 31, 8, 0, 5), "2030-01-31T08:00:05"),
                arguments(new BigDecimal("1.50"), "1.50"),
                arguments(Date.from(Instant.ofEpochMilli(1500)), "Date(1970-01-01T00:00:01.500Z)"),
                arguments(Path.of("a", "b"), "a/b"),
                arguments(SimpleKey.EMPTY, "[]"),
                arguments(new SimpleKey(42L, "en"), "[42,\"en\"]"),
                arguments(new SimpleKey("a,\"b", null, true, "007"), "[\"a,\\\"b\",null,true,\"007\"]"),
                arguments(new SimpleKey(1, List.of(2, 3), Set.of("x")), "[1,[2,3],{\"x\"}]"),
                arguments(new SimpleKey(1, new Sku(2, "en")), "[1," + SHAPES + "Sku[2,\"en\"]]"),
                arguments(new SimpleKey(42, new Filter("tea")), "SimpleKey [42, Filter(word=tea)]"),
                arguments(new LinkedHashSet<>(List.of(2, 1)), "{1,2}"),
                arguments(Map.of("a", 1), "{\"a\"=1}"),
                arguments(new Sku(42, "7"), SHAPES + "Sku[42,\"7\"]"),
                arguments(
                        new Order(ID, Colour.RED, List.of(new Sku(1, "en")), DAY, BigDecimal.TEN),
                        SHAPES + "Order[" + ID + ",RED,[[1,\"en\"]],2030-01-31,10]"),
                arguments(new Query("tea", 2), SHAPES + "Query[2,\"tea\"]"),
                arguments(new Query("", 0), SHAPES + "Query[0,\"\"]"),
                arguments(new Token("a"), SHAPES + "Token[\"a\"]"),
                arguments(new Filter("tea"), "Filter(word=tea)"),
                arguments(PageRequest.of(1, 20), "org.springframework.data.domain.PageRequest[1,20,[[]]]"),
                arguments(Sort.by("name"), "org.springframework.data.domain.Sort[[[ASC,false,NATIVE,\"name\"]]]"));
    }

    static Stream<Arguments> documented() {
        return Stream.of(
                arguments(List.of(42), "42"),
                arguments(List.of(42, "en"), "42,en"),
                arguments(new int[] {1, 2}, "1,2"),
                arguments(List.of(), "List[]"),
                arguments(List.of("a,b", "c"), "List[\"a,b\",\"c\"]"),
                arguments(new SimpleKey("42", Colour.RED, DAY), "[42,\"RED\",\"2030-01-31\"]"),
                arguments(Locale.US, "en_US"),
                arguments(Duration.ofSeconds(5), "PT5S"),
                arguments(new UserId(42), "42"),
                arguments(new Scoped("eu", "tea"), "eu:tea"),
                arguments(new Email("Ann@Example.org"), "ann@example.org"),
                arguments(new Request(42, "trace"), SHAPES + "Request[42,null]"),
                arguments("[1,2]", "\\[1,2]"),
                arguments("\\[1,2]", "\\\\[1,2]"));
    }

    @ParameterizedTest
    @MethodSource({"released", "documented"})
    void aKeyHasItsText(Object key, String text) {
        assertThat(textOf(key)).isEqualTo(text);
    }

    static Stream<Object> secrets() {
        return Stream.of(
                new Login("ann", "hunter2"),
                new Pin("ann", "hunter2".toCharArray()),
                new Request(1, "hunter2"),
                new Headers("hunter2"),
                new SimpleKey(1, new Headers("hunter2")),
                new SimpleKey(1, new Token("hunter2")),
                new SimpleKey(new Filter("a"), new Login("ann", "hunter2")),
                List.of(new Login("ann", "hunter2")),
                Map.of("a", new Login("ann", "hunter2")),
                User.withUsername("ann").password("hunter2").roles("A").build());
    }

    @ParameterizedTest
    @MethodSource("secrets")
    void noTextShowsWhatToStringHides(Object key) {
        assertThat(texts.evictedBy(key, springs, ARGUMENTS))
                .isNotEmpty()
                .noneMatch(text -> text.replaceAll("\\W", "").contains("hunter2"));
    }

    @Test
    void aDateThatToStringHidesIsNotShown() {
        assertThat(textOf(new Patient("Ann", DAY)))
                .doesNotContain(DAY.toString())
                .isNotEqualTo(textOf(new Patient("Ann", DAY.plusDays(1))));
    }

    @Test
    void anArgumentWithNothingStableHasNoEntry() {
        Runnable lambda = () -> {};
        for (Object key : List.of(
                new SimpleKey(1, new Options()),
                new SimpleKey(1, lambda),
                new Filter(new Options()),
                new Filter(new int[1]),
                Map.of("a", new Options()))) {
            assertThat(textOf(key)).isNull();
            assertThat(texts.evictedBy(key, springs, EXPRESSIONS)).isEmpty();
        }
        assertThat(textOf(new Filter("ann@123456.example"))).isNotNull();
    }

    @Test
    void aKeyThatSpringRefusesIsRefusedWithAdvice() {
        for (Object key : List.of(new Options(), List.of(1, new Options()))) {
            assertThatThrownBy(() -> textOf(key))
                    .isInstanceOf(CodecException.class)
                    .hasMessageContainingAll("Options", "toString");
        }
    }

    @Test
    void objectsThatPointAtEachOtherGoByTheirToString() {
        record Node(String name, List<Object> links) {
            @Override
            public String toString() {
                return "Node " + name;
            }
        }
        List<Object> links = new ArrayList<>();
        Stream.of("a", "b", "c", "d").forEach(name -> links.add(new Node(name, links)));

        assertThat(textOf(links.get(0))).isEqualTo("Node a");
    }

    @Test
    void theApplicationsConvertersAreUsedAndSpringsAreNot() {
        RedisCacheConfiguration configuration = RedisCacheConfiguration.defaultCacheConfig();
        configuration.configureKeyConverters(
                registry -> registry.addConverter(Options.class, String.class, options -> "o" + options.word));
        Converters converters = new Converters(configuration.getConversionService());

        assertThat(Stream.of(new Options(), List.of(new Options(), 1), DAY, new SimpleKey(1, 2), Size.SMALL)
                        .map(key -> texts.textOf(key, converters, EXPRESSIONS)))
                .containsExactly("o", "o,1", "2030-01-31", "[1,2]", "SMALL");
    }

    @Test
    void anEvictionOfAUsualKeyNamesOneEntry() {
        for (Object key : List.of(42L, "tea", "a,b", ID, List.of(1, "en"), new SimpleKey(1, "en"), new UserId(1))) {
            assertThat(texts.evictedBy(key, springs, EXPRESSIONS)).containsExactly(textOf(key));
        }
    }

    @Test
    void aKeyIsReadBackFromItsTextAndFromTheApisForm() {
        for (Object key : List.of(
                42L,
                "[1,2]",
                Size.SMALL,
                ID,
                DAY,
                Locale.US,
                new UserId(4),
                new Sku(1, "a,b"),
                new Query("tea", 2),
                new SimpleKey(1L, "en"))) {
            assertThat((Object) texts.keyOf(textOf(key), key.getClass(), springs, EXPRESSIONS))
                    .isEqualTo(key);
        }
        assertThat(texts.keyOf("[1, \"en\"]", Sku.class, springs, EXPRESSIONS)).isEqualTo(new Sku(1, "en"));
        assertThat(texts.keyOf("[\"a\",\"b\"]", Login.class, springs, EXPRESSIONS))
                .isEqualTo(new Login("a", "b"));
        assertThatThrownBy(() -> texts.keyOf("abc", Long.class, springs, EXPRESSIONS))
                .hasMessageContaining("abc is not a Long");
        assertThatThrownBy(() -> texts.keyOf(textOf(new Login("a", "b")), Login.class, springs, EXPRESSIONS))
                .hasMessageContaining("digest");
    }

    private String textOf(Object key) {
        return texts.textOf(key, springs, EXPRESSIONS);
    }
}
