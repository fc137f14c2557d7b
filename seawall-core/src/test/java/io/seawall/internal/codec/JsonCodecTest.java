package io.seawall.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.seawall.IncompatibleValueException;
import io.seawall.ValueType;
import io.seawall.internal.reflect.Scalar;
import io.seawall.internal.value.Samples;
import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"ArrayRecordComponent", "DoNotCallSuggester", "JavaUtilDate", "UnusedMethod", "UnusedVariable"})
class JsonCodecTest {

    record Product(long id, String name, BigDecimal price) {}

    record Box<T>(T content) {}

    enum Size {
        SMALL,
        LARGE {
            @Override
            public String toString() {
                return "roomy";
            }
        }
    }

    @Test
    void writesPlainJsonWithIsoDates() throws Exception {
        record Offer(Product product, ZonedDateTime ends, Size size) {}
        Offer offer = new Offer(
                new Product(1, "茶", new BigDecimal("9.50")),
                ZonedDateTime.parse("2030-01-31T10:00:00.000000001+08:00[Asia/Shanghai]"),
                Size.LARGE);

        assertThat(new String(new StandardCodecs(List.of()).of(Offer.class).encode(offer), UTF_8))
                .isEqualTo("{\"product\":{\"id\":1,\"name\":\"茶\",\"price\":9.50},"
                        + "\"ends\":\"2030-01-31T10:00:00.000000001+08:00[Asia/Shanghai]\",\"size\":\"LARGE\"}");
        assertThat(copy(offer)).isEqualTo(offer);
    }

    static Stream<Object> scalars() {
        return Stream.concat(
                Samples.scalars().stream(),
                Stream.of(Double.NaN, Float.NEGATIVE_INFINITY, -0.0, new BigDecimal("1E+3"), BigDecimal.TEN));
    }

    @ParameterizedTest
    @MethodSource("scalars")
    void aScalarKeepsItsClassAndValueHoweverItIsDeclared(Object value) throws Exception {
        Map<String, Object> row = Map.of("column", value);

        assertThat(copy(value, Scalar.of(value.getClass()).type()))
                .isEqualTo(value)
                .hasSameClassAs(value);
        assertThat(copy(value, Object.class)).isEqualTo(value).hasSameClassAs(value);
        assertThat(copy(row, new ValueType<Map<String, Object>>() {}.type())).isEqualTo(row);
    }

    @Test
    void rowsNestListsSetsMapsAndNulls() throws Exception {
        Map<String, Object> row = new HashMap<>();
        row.put("none", null);
        row.put("blob", new byte[] {1, 2});
        row.put("nested", Map.of("ids", Arrays.asList(1L, null, 2), "tags", Set.of("a", "b")));

        List<Map<String, Object>> rows = copy(List.of(row), new ValueType<List<Map<String, Object>>>() {}.type());

        assertThat(rows.get(0)).containsExactlyInAnyOrderEntriesOf(row);
    }

    @Test
    void aDateFieldKeepsTheTimestampThatADriverPutThere() throws Exception {
        record Audit(Date created, Date changed, Number amount) {}
        Audit audit = new Audit(new Date(5), Timestamp.from(Instant.ofEpochSecond(7, 123_456_789)), 3L);

        assertThat(copy(audit)).isEqualTo(audit);
        assertThat(copy(audit).changed()).isEqualTo(audit.changed()).isInstanceOf(Timestamp.class);
    }

    @Test
    void containersComeBackWithTheirElementTypesAndOrder() throws Exception {
        record Shelf(
                List<Product> products,
                Set<String> tags,
                Map<Long, Product> byId,
                EnumMap<Size, int[]> counts,
                Collection<Size> sizes,
                EnumSet<Size> stocked,
                Optional<Product> featured,
                Optional<String> note,
                OptionalInt rank,
                Box<Long> boxed,
                AtomicLong views,
                byte[] image) {}
        Product tea = new Product(1, "tea", new BigDecimal("1.10"));
        Shelf shelf = new Shelf(
                List.of(tea),
                new LinkedHashSet<>(List.of("z", "a", "m")),
                Map.of(1L, new Product(2, "tea", BigDecimal.ONE)),
                new EnumMap<>(Map.of(Size.LARGE, new int[] {1})),
                List.of(Size.LARGE),
                EnumSet.allOf(Size.class),
                Optional.of(new Product(3, "tea", BigDecimal.ONE)),
                Optional.empty(),
                OptionalInt.of(3),
                new Box<>(4L),
                new AtomicLong(9),
                new byte[] {0, -1});

        assertThat(copy(shelf)).usingRecursiveComparison().isEqualTo(shelf);
        assertThat(copy(shelf).tags()).containsExactly("z", "a", "m");
    }

    static class Entity {
        private long id = 7;
    }

    static final class Coupon extends Entity {
        private final String code;
        private final List<String> shops;
        private final boolean isActive;

        private Coupon(Builder builder) {
            code = builder.code;
            shops = List.of("north");
            isActive = true;
        }

        public String getCode() {
            return "***";
        }

        public boolean isExpired() {
            throw new AssertionError("a derived getter is not state");
        }

        static final class Builder {
            String code = "SAVE10";
        }
    }

    @Test
    void aBeanNeedsNoConstructorSettersOrGetters() throws Exception {
        Coupon coupon = new Coupon(new Coupon.Builder());

        assertThat(copy(coupon)).usingRecursiveComparison().isEqualTo(coupon);
    }

    static final class Account {
        @JsonIgnore
        String passwordHash = "initial";

        @JsonProperty(value = "pin_code", access = JsonProperty.Access.WRITE_ONLY)
        int pin;

        @JsonFormat(pattern = "yyyy-MM-dd")
        LocalDateTime created;

        String nickname = "initial";
    }

    @Test
    void annotationsMeantForTheWebHideNothing() throws Exception {
        record Login(
                @JsonIgnore String token,
                @JsonFormat(pattern = "HH") OffsetDateTime at) {}
        Login login = new Login("t", OffsetDateTime.parse("2030-01-31T10:11:12.5-03:30"));
        Account account = new Account();
        account.passwordHash = "hash";
        account.pin = 1234;
        account.created = LocalDateTime.parse("2030-01-31T10:11:12.123456789");
        account.nickname = null;

        assertThat(copy(account)).usingRecursiveComparison().isEqualTo(account);
        assertThat(copy(login)).isEqualTo(login);
    }

    @Test
    void aRecordIsItsFieldsWhateverItsAccessorsSay() throws Exception {
        record Card(String number) {
            @Override
            public String number() {
                return "****";
            }

            @SuppressWarnings("EffectivelyPrivate")
            public boolean isValid() {
                throw new AssertionError("a derived getter is not state");
            }
        }

        assertThat(copy(new Card("4111"))).isEqualTo(new Card("4111"));
    }

    sealed interface Payment {}

    record Cash(BigDecimal amount) implements Payment {}

    record Free() implements Payment {}

    enum Voucher implements Payment {
        GIFT
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind", include = JsonTypeInfo.As.EXISTING_PROPERTY)
    @JsonSubTypes(@JsonSubTypes.Type(value = Dog.class, name = "dog"))
    static class Animal {
        String kind = "animal";
    }

    static final class Dog extends Animal {
        int tricks;
    }

    @Test
    void sealedAndListedSubtypesComeBackAsThemselves() throws Exception {
        record Order(List<Payment> payments, Optional<Payment> refund, Cash tip, Animal[] animals) {}
        Dog dog = new Dog();
        dog.tricks = 3;
        Cash cash = new Cash(BigDecimal.ONE);
        Order order = new Order(
                List.of(cash, new Free(), Voucher.GIFT),
                Optional.of(new Cash(BigDecimal.TEN)),
                new Cash(BigDecimal.ZERO),
                new Animal[] {dog, new Animal()});

        Order copy = copy(order);

        assertThat(copy).usingRecursiveComparison().isEqualTo(order);
        assertThat(copy.animals()).hasExactlyElementsOfTypes(Dog.class, Animal.class);
        assertThat(JsonCodecTest.<Payment>copy(cash, Payment.class)).isEqualTo(cash);
    }

    sealed interface Result<T> {}

    record Found<T>(T value) implements Result<T> {}

    @Test
    void aSealedTypePassesItsTypeArgumentsToItsSubtypes() throws Exception {
        Result<Product> result = new Found<>(new Product(1, "tea", BigDecimal.ONE));

        assertThat(copy(result, new ValueType<Result<Product>>() {}.type())).isEqualTo(result);
    }

    @Test
    void anOlderClassIgnoresAFieldThatItLacks() throws Exception {
        record Before(long id) {}
        record After(long id, int stock, Optional<String> note, List<Payment> payments) {}
        byte[] stored = Graphs.encode(new After(1, 2, Optional.of("n"), List.of(new Free())), After.class);

        assertThat(Graphs.<Before>decode(stored, Before.class)).isEqualTo(new Before(1));
    }

    @Test
    void aMissingFieldDoesNotKeepItsInitialValue() {
        assertThatThrownBy(() -> Graphs.decode("{\"pin\":1}".getBytes(UTF_8), Account.class))
                .isInstanceOf(IncompatibleValueException.class);
    }

    @Test
    void jsonOfAClassWithItsOwnSerializedFormIsNotBelieved() {
        assertThatThrownBy(() -> Graphs.decode("{\"name\":\"open\"}".getBytes(UTF_8), KeptValuesTest.Status.class))
                .isInstanceOf(IncompatibleValueException.class);
    }

    @Test
    void onlyTheCacheLimitsSize() throws Exception {
        Map<String, Object> big = new LinkedHashMap<>();
        big.put("k".repeat(60_000), "\n" + "v".repeat(21_000_000));
        big.put("number", BigInteger.TEN.pow(2_000));

        assertThat(big.equals(copy(big, Object.class))).isTrue();
    }

    @Test
    void aValueMayBeNestedAsDeepAsTheLimit() throws Exception {
        Object nested = 1L;
        for (int depth = 0; depth < JsonFidelity.MAX_DEPTH; depth++) {
            nested = new ArrayList<>(List.of(nested));
        }

        assertThat(nested.equals(copy(nested, Object.class))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "\"", "{\"id\":", "{} {}", "\u00ac\u00ed"})
    void damagedBytesAreAnErrorAndNotAValue(String stored) {
        assertThatThrownBy(() -> new StandardCodecs(List.of()).of(Product.class).decode(stored.getBytes(UTF_8)))
                .isInstanceOf(IOException.class);
    }

    @Test
    void aClassNameInTheStoreIsNeverFollowed() {
        record Typed(Class<?> type) {}
        byte[] tagged = "[\"java.util.ArrayList\",[]]".getBytes(UTF_8);
        byte[] named = ("{\"@type\":\"" + Cash.class.getName() + "\"}").getBytes(UTF_8);
        byte[] field = "{\"type\":\"java.lang.String\"}".getBytes(UTF_8);
        byte[] key = "{\"java.lang.String\":1}".getBytes(UTF_8);

        assertThatThrownBy(() -> new StandardCodecs(List.of()).of(Object.class).decode(tagged))
                .hasMessageContaining("type id");
        assertThatThrownBy(() -> new StandardCodecs(List.of()).of(Payment.class).decode(named))
                .hasMessageContaining("type id");
        assertThatThrownBy(() -> new StandardCodecs(List.of()).of(Typed.class).decode(field))
                .hasMessageContaining("stored name");
        assertThatThrownBy(() -> new StandardCodecs(List.of())
                        .of(new ValueType<Map<Class<?>, Integer>>() {}.type())
                        .decode(key))
                .hasMessageContaining("stored name");
    }

    private static <V> V copy(V value) throws Exception {
        return copy(value, value.getClass());
    }

    private static <V> V copy(V value, Type declared) throws Exception {
        byte[] stored = Graphs.encode(value, declared);
        assertThat(JavaFormat.isFormOf(stored)).as("stored in the binary form").isFalse();
        return Graphs.decode(stored, declared);
    }
}
