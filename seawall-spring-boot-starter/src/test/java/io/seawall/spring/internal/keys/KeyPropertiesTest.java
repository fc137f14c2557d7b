package io.seawall.spring.internal.keys;

import static io.seawall.spring.internal.keys.KeyTexts.CollectionKeys.ARGUMENTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.KeyShapes.Colour;
import io.seawall.spring.dropin.KeyShapes.Either;
import io.seawall.spring.dropin.KeyShapes.Filter;
import io.seawall.spring.dropin.KeyShapes.Level;
import io.seawall.spring.dropin.KeyShapes.Login;
import io.seawall.spring.dropin.KeyShapes.Query;
import io.seawall.spring.dropin.KeyShapes.Request;
import io.seawall.spring.dropin.KeyShapes.Scoped;
import io.seawall.spring.dropin.KeyShapes.Size;
import io.seawall.spring.dropin.KeyShapes.Sku;
import io.seawall.spring.dropin.KeyShapes.Token;
import io.seawall.spring.dropin.KeyShapes.UserId;
import io.seawall.spring.internal.keys.KeyTexts.CollectionKeys;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Generated keys, with Spring's own conversion as the reference. It opens no connection. */
class KeyPropertiesTest {
    private static final int KEYS = 4000;
    private static final List<String> AWKWARD = List.of(
            "", "a", "b", "a,b", "a, b", "a:b", "b:a", ":", "null", "1", "01", "-0", "[]", "[1]", "[1,2]", "{1}", "{=}",
            "\"a\"", "\\", "\\[]", "List[]", "a=b", "a\",\"b", "Aa", "BB", "true");

    private final KeyTexts texts = new KeyTexts();
    private final Reference spring = new Reference();
    private final Converters converters =
            new Converters(spring.getCacheConfiguration().getConversionService());
    private Random random;

    private static final class Reference extends RedisCache {
        Reference() {
            super(
                    "keys",
                    RedisCacheWriter.nonLockingRedisCacheWriter(new LettuceConnectionFactory()),
                    RedisCacheConfiguration.defaultCacheConfig());
        }

        String textOf(Object key) {
            return convertKey(key);
        }
    }

    /** A key, and a value that is equal for two keys only if they are the same call. */
    private record Call(Object key, Object meaning) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anEvictionThatLandsOnSpringsCacheLandsHere(long seed) {
        random = new Random(seed);
        Map<String, List<Object>> bySpringsText = new HashMap<>();
        for (int i = 0; i < KEYS; i++) {
            Object key = everydayKey();
            String text = spring.textOf(key);
            bySpringsText.computeIfAbsent(text, absent -> new ArrayList<>()).add(key);
        }
        int pairs = 0;
        for (Map.Entry<String, List<Object>> same : bySpringsText.entrySet()) {
            List<Object> keys =
                    new ArrayList<>(same.getValue().stream().limit(8).toList());
            if (!same.getKey().matches(".+\\[.*[\\[({].*|\\[.*")) {
                // Unless it is nested, a key is also evicted by the string that Spring makes of it.
                keys.add(same.getKey());
            }
            for (Object cached : keys) {
                for (Object evicted : keys) {
                    if (cached instanceof String && evicted instanceof SimpleKey) {
                        // CacheKeys adds this text, for the caches that may have it.
                        continue;
                    }
                    CollectionKeys cache = cached instanceof Set ? ARGUMENTS : pick(List.of(CollectionKeys.values()));
                    assertThat(texts.evictedBy(evicted, converters, cache))
                            .as("%s evicted by %s in %s", described(cached), described(evicted), cache)
                            .contains(texts.textOf(cached, converters, cache));
                    pairs += cached.equals(evicted) ? 0 : 1;
                }
            }
        }
        assertThat(pairs).isGreaterThan(KEYS);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void differentCallsHaveDifferentTexts(long seed) {
        random = new Random(seed);
        Map<String, Call> byText = new HashMap<>();
        for (int i = 0; i < 5 * KEYS; i++) {
            Call call = random.nextInt(3) == 0 ? arguments() : awkward(2);
            String text = texts.textOf(call.key, converters, ARGUMENTS);
            Call earlier = byText.putIfAbsent(text, call);
            if (earlier != null) {
                assertThat(call.meaning).as(text).isEqualTo(earlier.meaning);
            }
        }
        assertThat(byText).hasSizeGreaterThan(KEYS).doesNotContainKey(null);
    }

    private Object everydayKey() {
        return switch (random.nextInt(6)) {
            case 0 -> scalar();
            case 1 -> object();
            case 2 -> new SimpleKey(some(this::scalar).toArray());
            case 3 -> new SimpleKey(scalar(), random.nextBoolean() ? object() : grouped(some(() -> number())));
            case 4 -> new SimpleKey(new UserId(random.nextInt(3)), scalar());
            default -> grouped(some(this::scalar));
        };
    }

    private Object grouped(List<Object> elements) {
        return pick(List.of(elements, elements.toArray(), new LinkedHashSet<>(elements)));
    }

    private Object number() {
        int number = random.nextInt(3);
        return pick(List.of(number, (long) number, "" + number, new BigDecimal(number)));
    }

    private Object scalar() {
        Object value = pick(List.of(number(), number(), Colour.RED, Size.SMALL, new UUID(1, 2), true, 'x', 1.5, "en"));
        return random.nextInt(3) == 0 ? value.toString() : value;
    }

    private Object object() {
        int id = random.nextInt(3);
        String word = pick(List.of("en", "de"));
        return pick(List.of(
                new Sku(id, word),
                new Query(word, id),
                new Request(id, pick(List.of("", "1", "t"))),
                new Filter(word),
                new Scoped(word, "x"),
                new UserId(id)));
    }

    private Call arguments() {
        List<Call> parts = some(() -> random.nextInt(8) == 0 ? new Call(null, "no value") : awkward(1));
        return new Call(new SimpleKey(parts.stream().map(Call::key).toArray()), List.of("arguments", meanings(parts)));
    }

    private Call awkward(int depth) {
        String one = pick(AWKWARD);
        String other = pick(AWKWARD);
        int id = random.nextInt(3);
        return switch (random.nextInt(depth > 0 ? 14 : 11)) {
            case 0, 1 -> string(one);
            case 2 -> string(id);
            case 3 -> string(LocalDate.of(1930 + 100 * id, 1, 1));
            case 4 -> itself(new Sku(id, random.nextBoolean() ? one : null));
            case 5 -> itself(new Query(random.nextBoolean() ? one : null, id));
            case 6 -> itself(new Login(one, other));
            case 7 -> itself(new Scoped("t" + one, other));
            case 8 -> itself(random.nextBoolean() ? new Either("e" + id, null) : new Either(null, "e" + id));
            case 9 -> itself(pick(List.of(Level.LOW, Level.HIGH, new Token(one))));
            case 10 -> new Call(new Filter(id), List.of("filter", id));
            case 11 -> {
                List<Call> parts = some(() -> awkward(depth - 1));
                yield new Call(parts.stream().map(Call::key).toList(), List.of("list", meanings(parts)));
            }
            case 12 -> {
                Call part = awkward(depth - 1);
                yield new Call(Set.of(part.key), List.of("set", part.meaning));
            }
            default -> {
                Call part = awkward(depth - 1);
                yield new Call(Map.of(one, part.key), List.of("map", one, part.meaning));
            }
        };
    }

    private static Call string(Object value) {
        return new Call(value, List.of("string", value.toString()));
    }

    private static Call itself(Object value) {
        return new Call(value, value);
    }

    private static List<Object> meanings(Collection<Call> calls) {
        return calls.stream().map(Call::meaning).toList();
    }

    private String described(Object key) {
        return key.getClass().getSimpleName() + " " + spring.textOf(key);
    }

    private <T> List<T> some(Supplier<T> each) {
        return Stream.generate(each).limit(random.nextInt(4)).toList();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
