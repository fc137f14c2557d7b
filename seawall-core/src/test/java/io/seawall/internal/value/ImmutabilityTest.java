package io.seawall.internal.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ValueType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ImmutabilityTest {

    record Price(long id, BigDecimal amount, Optional<String> note) {}

    record Chain(String name, Chain next) {}

    record Box<T>(T content) {}

    record Tagged(Price price, List<String> tags) {}

    record Outer(Inner inner, Date changed) {}

    record Inner(Outer outer) {}

    static class Open {
        final String name = "";
    }

    static final class Closed extends Open {
        final Price price = null;
    }

    static class Counting {
        transient int reads;
    }

    static final class Inheriting extends Counting {}

    static class Holder<T> {
        final T content = null;
    }

    static final class ListHolder extends Holder<List<String>> {}

    static Stream<Type> immutable() {
        return Stream.of(
                String.class,
                Long.class,
                DayOfWeek.class,
                ZonedDateTime.class,
                UUID.class,
                Price.class,
                Chain.class,
                Closed.class,
                new ValueType<Box<Price>>() {}.type());
    }

    static Stream<Type> mutable() {
        return Stream.of(
                Object.class,
                Number.class,
                Date.class,
                AtomicLong.class,
                byte[].class,
                Price[].class,
                Tagged.class,
                Inner.class,
                Open.class,
                Inheriting.class,
                ListHolder.class,
                Box.class,
                new ValueType<Box<?>>() {}.type(),
                new ValueType<Box<Date>>() {}.type(),
                new ValueType<Optional<Date>>() {}.type(),
                new ValueType<List<String>>() {}.type());
    }

    @ParameterizedTest
    @MethodSource("immutable")
    void holdsWhenNothingReachableCanChange(Type type) {
        assertThat(Immutability.isDeep(type)).isTrue();
    }

    @ParameterizedTest
    @MethodSource("mutable")
    void failsWhenAnythingMight(Type type) {
        assertThat(Immutability.isDeep(type)).isFalse();
    }
}
