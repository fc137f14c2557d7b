package io.seawall.spring.internal.keys;

import static io.seawall.spring.internal.keys.Converters.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.KeyShapes.Colour;
import io.seawall.spring.dropin.KeyShapes.OrderId;
import io.seawall.spring.dropin.KeyShapes.Query;
import io.seawall.spring.dropin.KeyShapes.Scoped;
import io.seawall.spring.dropin.KeyShapes.Size;
import io.seawall.spring.dropin.KeyShapes.UserId;
import io.seawall.spring.dropin.KeyShapes.Wine;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.core.ResolvableType;

class CacheKeysTest {
    sealed interface Owner {}

    record Person(long id) implements Owner {
        @Override
        public String toString() {
            return Long.toString(id);
        }
    }

    record Company(long id) implements Owner {
        @Override
        public String toString() {
            return Long.toString(id);
        }
    }

    @Test
    void aClassIsNamedOnlyWhereAnotherCouldHaveItsText() {
        assertThat(keyedBy(UserId.class).textOf(new UserId(1), NONE)).isEqualTo("1");
        assertThat(keyedBy(Colour.class, Size.class, String.class, Object.class).textOf(Colour.RED, NONE))
                .isEqualTo("RED");
        assertThat(keyedBy(Colour.class, Wine.class).textOf(Colour.BLUE, NONE)).isEqualTo("BLUE");
        assertThat(keyedBy(Colour.class, Wine.class).textOf(Colour.RED, NONE))
                .isEqualTo(Colour.class.getName() + "[\"RED\"]");
        assertThat(keyedBy(UserId.class, long.class).textOf(new UserId(1), NONE))
                .isEqualTo(UserId.class.getName() + "[1]");
    }

    @Test
    void anEvictionNamesNoClassThatDescribesItself() {
        assertThat(keyedBy(long.class, String.class, Query.class).evictedBy(1L, NONE))
                .containsExactly("1");
    }

    @Test
    void aSealedTypeDeclaresItsClasses() {
        String person = keyedBy(Owner.class).textOf(new Person(1), NONE);
        String company = keyedBy(Owner.class).textOf(new Company(1), NONE);

        assertThat(keyedBy(Owner.class).evictedBy("1", NONE)).containsExactlyInAnyOrder("1", person, company);
    }

    @Test
    void anElementAndItsListEvictEachOther() {
        CacheKeys keys = keyedBy(Colour.class);
        keys.declare(List.of(ResolvableType.forClassWithGenerics(List.class, Wine.class)), true);

        assertThat(keys.evictedBy("RED", NONE)).contains(keys.textOf(List.of(Wine.RED), NONE));
        assertThat(keys.evictedBy(List.of(Wine.RED), NONE)).contains(keys.textOf(Colour.RED, NONE));
    }

    @Test
    void aKeyIsReadBackFromATextThatNamesItsClass() {
        CacheKeys keys = keyedBy(UserId.class, Scoped.class, Colour.class, Wine.class);
        for (Object key : List.of(new UserId(1), Wine.RED)) {
            assertThat((Object) keys.keyOf(keys.textOf(key, NONE), key.getClass(), NONE))
                    .isEqualTo(key);
        }
        assertThat(keys.keyOf("1", UserId.class, NONE)).isEqualTo(new UserId(1));
    }

    /** Each key is read on one node and evicted on another, which has seen no key. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void declaredKeysThatPrintAlikeStayApartAndEvictEachOther(long seed) {
        Random random = new Random(seed);
        int alike = 0;
        for (int round = 0; round < 100; round++) {
            int count = 1 + random.nextInt(2);
            List<Object[]> calls =
                    Stream.generate(() -> arguments(random, count)).limit(6).toList();
            CacheKeys reader = declaring(calls);
            for (Object[] read : calls) {
                for (Object[] other : calls) {
                    String text = reader.textOf(keyOf(read), NONE);
                    if (!Arrays.equals(read, other)) {
                        assertThat(reader.textOf(keyOf(other), NONE)).isNotEqualTo(text);
                    }
                    if (Arrays.toString(read).equals(Arrays.toString(other))) {
                        assertThat(declaring(calls).evictedBy(keyOf(other), NONE))
                                .contains(text);
                        alike += Arrays.equals(read, other) ? 0 : 1;
                    }
                }
            }
        }
        assertThat(alike).isGreaterThan(100);
    }

    private static Object[] arguments(Random random, int count) {
        return Stream.generate(() -> {
                    long id = random.nextInt(2);
                    List<Object> choices =
                            List.of(id, new UserId(id), new OrderId(id), new Person(id), Colour.RED, Wine.RED);
                    return choices.get(random.nextInt(choices.size()));
                })
                .limit(count)
                .toArray();
    }

    private static Object keyOf(Object[] arguments) {
        return arguments.length == 1 ? arguments[0] : new SimpleKey(arguments);
    }

    private static CacheKeys declaring(List<Object[]> calls) {
        CacheKeys keys = new CacheKeys(new KeyTexts());
        for (Object[] arguments : calls) {
            keys.declare(Stream.of(arguments).map(ResolvableType::forInstance).toList(), true);
        }
        return keys;
    }

    private static CacheKeys keyedBy(Class<?>... types) {
        CacheKeys keys = new CacheKeys(new KeyTexts());
        Stream.of(types).forEach(type -> keys.declare(List.of(ResolvableType.forClass(type)), true));
        return keys;
    }
}
