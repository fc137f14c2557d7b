package io.seawall.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.ValueType;
import io.seawall.testing.fixture.SteppedTestBase;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesAndKeysTest extends SteppedTestBase {
    private static final Codec<String> RAW = new Codec<>() {
        @Override
        public byte[] encode(String value) {
            return value.getBytes(UTF_8);
        }

        @Override
        public String decode(byte[] bytes) {
            return new String(bytes, UTF_8);
        }
    };

    private static final ValueType<List<String>> NAMES = new ValueType<>() {};

    record Before(long id) {}

    record After(long id, String label) {}

    record Pair(String left, String right) {}

    static class Item {
        String name = "tea";
    }

    static final class Discounted extends Item {
        Thread owner = Thread.currentThread();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void nobodySeesAnotherCallersChangesToAValue(String local) {
        SeawallCache<String, List<String>> cache =
                node("local=" + local).cache("lists", String.class, NAMES).build();
        cache.get("loaded", key -> new ArrayList<>(List.of("a"))).add("by the loader's caller");
        List<String> given = new ArrayList<>(List.of("a"));
        cache.put("put", given);
        given.add("after put");

        for (String key : List.of("loaded", "put", "loaded", "put", "put")) {
            List<String> value = cache.get(key, unused -> null);
            assertThat(value).containsExactly("a");
            value.add("by a reader");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "all"})
    void cachesOfOneNameShareEntriesAcrossFinalKeyTypes(String local) {
        Seawall node = node("local=" + local);
        SeawallCache<Long, String> byNumber =
                node.cache("shared", Long.class, String.class).build(id -> "loaded");
        SeawallCache<String, String> byText =
                node.cache("shared", String.class, String.class).build();
        byText.put("42", "old");
        assertThat(List.of(byNumber.get(42L), byNumber.get(42L), byText.getIfPresent("42")))
                .containsOnly("old");

        byText.put("42", "new");
        assertThat(byNumber.get(42L)).isEqualTo("new");
        assertThat(byText.getIfPresent("42")).isEqualTo("new");
        byNumber.invalidate(42L);
        assertThat(byText.getIfPresent("42")).isNull();
        assertThatThrownBy(
                        () -> node.cache("shared", Object.class, String.class).build())
                .hasMessageContaining("final class");
    }

    @Test
    void getOrDefaultTellsACachedNullFromNoEntry() {
        SeawallCache<String, String> cache =
                node().cache("texts", String.class, String.class).build();
        cache.put("none", null);

        assertThat(cache.getOrDefault("none", "absent")).isNull();
        assertThat(cache.getOrDefaultAsync("none", "absent").join()).isNull();
        assertThat(cache.getOrDefault("other", "absent")).isEqualTo("absent");
        assertThat(cache.getOrDefaultAsync("other", "absent").join()).isEqualTo("absent");
    }

    @Test
    void eachWaiterGetsItsOwnInstance() {
        SeawallCache<String, List<String>> cache =
                node().cache("lists", String.class, NAMES).build();
        CompletableFuture<List<String>> load = new CompletableFuture<>();
        List<CompletableFuture<Integer>> sizes = Stream.generate(
                        () -> cache.getAsync(KEY, key -> load, ReadOptions.defaults())
                                .thenApply(list -> {
                                    list.add("mine");
                                    return list.size();
                                }))
                .limit(4)
                .toList();
        runBackground();

        load.complete(new ArrayList<>(List.of("a")));

        assertThat(sizes).allSatisfy(size -> assertThat(size).isCompletedWithValue(2));
    }

    @Test
    void immutableValuesAreSharedAndOthersOnlyOnRequest() {
        SeawallCache<String, Pair> pairs =
                node("local=all").cache("pairs", String.class, Pair.class).build(key -> new Pair("a", "b"));
        SeawallCache<String, Item> items = node("local=all", "share-values=true")
                .cache("shared", String.class, Item.class)
                .build(key -> new Item());

        assertThat(pairs.get(KEY)).isSameAs(pairs.get(KEY));
        assertThat(items.get(KEY)).isSameAs(items.get(KEY));
    }

    @Test
    void aNewFieldIsLoadedAndTheOldVersionIgnoresIt() {
        SeawallCache<Long, Before> before =
                node().cache("items", Long.class, Before.class).build(Before::new);
        SeawallCache<Long, After> after =
                node().cache("items", Long.class, After.class).build(id -> new After(id, "new"));
        before.get(1L);
        after.get(2L);

        assertThat(after.get(1L)).isEqualTo(new After(1, "new"));
        assertThat(before.get(2L)).isEqualTo(new Before(2));
        assertThat(before.stats().loads() + after.stats().loads()).isEqualTo(3);
    }

    @Test
    void aValueThatCannotBeStoredIsRefusedAndEndsTheOldOne() {
        SeawallCache<String, Item> cache =
                node().cache("items", String.class, Item.class).build(key -> new Discounted());
        cache.put(KEY, new Item());

        assertThatThrownBy(() -> cache.put(KEY, new Discounted()))
                .isInstanceOf(CodecException.class)
                .hasMessageContainingAll("Discounted.owner", "transient");
        assertThatThrownBy(() -> cache.get(KEY)).isInstanceOf(CodecException.class);
    }

    @ParameterizedTest
    @CsvSource({"mutex,none", "logical,all", "plain,all"})
    void anUnreadableEntryIsReloadedOnceAndRepaired(String strategy, String local) {
        node().cache("items", String.class, String.class).codec(RAW).build().put(KEY, "{not JSON");
        SeawallCache<String, String> cache = cache("strategy=" + strategy, "local=" + local);

        assertThat(cache.getIfPresent(KEY)).isNull();
        assertThat(cache.get(KEY)).isEqualTo("v1");
        assertThat(cache.get(KEY)).isEqualTo("v1");
        assertThat(cache().get(KEY)).isEqualTo("v1");
        assertThat(cache.stats().unreadableValues()).isPositive();
    }

    @Test
    void anEntryOfAnotherTypeIsLoadedOnceAndLeftToItsOwner() {
        SeawallCache<String, Pair> owner =
                node().cache("items", String.class, Pair.class).build();
        owner.put(KEY, new Pair("another", "type"));
        SeawallCache<String, Item> cache =
                node().cache("items", String.class, Item.class).build(key -> new Item());

        assertThat(List.of(cache.get(KEY), cache.get(KEY))).hasOnlyElementsOfType(Item.class);

        assertThat(cache.stats().loads()).isOne();
        assertThat(owner.getIfPresent(KEY)).isEqualTo(new Pair("another", "type"));
    }

    @Test
    void aCustomCodecDecidesTheBytes() {
        SeawallCache<String, String> cache =
                node().cache("items", String.class, String.class).codec(RAW).build();
        cache().put("json", "text");
        cache.put("empty", "");

        assertThat(cache.getIfPresent("json")).isEqualTo("\"text\"");
        assertThat(cache.getIfPresent("empty")).isEmpty();
    }

    @Test
    void anOversizedValueIsReturnedAndCountedButNotStored() {
        SeawallCache<String, String> cache = cache("max-value-size=1KB", "local=all");
        String big = "x".repeat(2_000);
        SlowRead loader = readSlowly(cache, KEY);
        CompletableFuture<String> waiter = cache.getAsync(KEY);
        loader.load.complete(big);
        assertThat(cache.getIfPresent(KEY)).isNull();
        runBackground();
        cache.put("put", "small");
        cache.put("put", big);

        assertThat(loader.result).isCompletedWithValue(big);
        assertThat(waiter).isCompletedWithValue("v1");
        assertThat(cache.getIfPresent(KEY)).isEqualTo("v1");
        assertThat(cache.getIfPresent("put")).isNull();
        assertThat(cache.stats().oversizedValues()).isEqualTo(2);
    }

    @Test
    void aReloadThatOutgrowsTheLimitEndsTheOldValue() {
        SeawallCache<String, String> cache = cache("max-value-size=1KB", "strategy=logical", "local=all");
        cache.get(KEY);
        pass(100);

        readSlowly(cache, KEY).load.complete("x".repeat(2_000));

        assertThat(cache.get(KEY)).isEqualTo("v2");
    }

    @Test
    void keysThatLookAlikeHaveTheirOwnEntriesOnEveryNode() {
        SeawallCache<Object, String> first = anyKeys();
        SeawallCache<Object, String> second = anyKeys();
        List<String> values = lookalikes().map(first::get).toList();

        assertThat(values).doesNotHaveDuplicates();
        assertThat(lookalikes().map(second::get)).containsExactlyElementsOf(values);
    }

    @Test
    void aChangeReachesTheCopiesOfEverySpellingOfAKey() {
        SeawallCache<Object, String> cache = anyKeys();
        assertThat(cache.get(42)).isEqualTo(cache.get(42L));

        cache.invalidate((short) 42);

        assertThat(Stream.of(42, 42L).map(cache::get)).containsOnly("v2");
    }

    @Test
    void changingAKeyAfterAReadDoesNotMoveItsValue() {
        SeawallCache<Object, String> cache = anyKeys();
        List<String> key = new ArrayList<>(List.of("a"));
        cache.get(key);
        key.add("b");

        assertThat(cache.get(key)).isEqualTo("v2");
        assertThat(cache.get(List.of("a"))).isEqualTo("v1");
    }

    @Test
    void aKeyWithNoStableFormIsRefusedBeforeAnyLoad() {
        assertThatThrownBy(() -> node().cache("items", Item.class, String.class))
                .isInstanceOf(CodecException.class);
        assertThatThrownBy(() -> anyKeys().get(new Item()))
                .isInstanceOf(CodecException.class)
                .hasMessageContainingAll("Item", "no equals");
        assertThat(loads).hasValue(0);
    }

    private SeawallCache<Object, String> anyKeys() {
        return node("local=all").cache("items", Object.class, String.class).build(this::load);
    }

    private static Stream<Object> lookalikes() {
        return Stream.of(
                42,
                "42",
                DayOfWeek.MONDAY,
                "MONDAY",
                new int[] {1, 2},
                List.of(1, 2),
                "[1,2]",
                new Pair("a,b", "c"),
                new Pair("a", "b,c"),
                "商品",
                "商店",
                "k".repeat(100_000) + "a",
                "k".repeat(100_000) + "b");
    }
}
