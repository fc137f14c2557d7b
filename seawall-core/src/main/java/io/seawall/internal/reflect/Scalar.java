package io.seawall.internal.reflect;

import io.seawall.CodecException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Currency;
import java.util.Date;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/**
 * A JDK type whose values have an exact text, the same in every JVM. The list of them is closed.
 *
 * @param name what marks the type where the declared one does not tell it
 */
public record Scalar(String name, Class<?> type, Function<Object, String> printer, Function<String, ?> parser) {

    private static final Map<Class<?>, Scalar> BY_TYPE = Stream.of(
                    plain(String.class, text -> text),
                    plain(Boolean.class, Scalar::parseBoolean),
                    plain(Character.class, Scalar::parseCharacter),
                    plain(Byte.class, Byte::valueOf),
                    plain(Short.class, Short::valueOf),
                    plain(Integer.class, Integer::valueOf),
                    plain(Long.class, Long::valueOf),
                    plain(BigInteger.class, BigInteger::new),
                    plain(BigDecimal.class, BigDecimal::new),
                    // The JDK's own text for some of these changed in release 19; Jackson's does not depend on it.
                    printed(Float.class, value -> NumberOutput.toString(value, true), Float::valueOf),
                    printed(Double.class, value -> NumberOutput.toString(value, true), Double::valueOf),
                    plain(UUID.class, UUID::fromString),
                    plain(URI.class, URI::create),
                    plain(Currency.class, Currency::getInstance),
                    printed(Locale.class, Scalar::printLocale, Locale::forLanguageTag),
                    plain(Instant.class, Instant::parse),
                    plain(LocalDate.class, LocalDate::parse),
                    plain(LocalTime.class, LocalTime::parse),
                    plain(LocalDateTime.class, LocalDateTime::parse),
                    plain(OffsetTime.class, OffsetTime::parse),
                    plain(OffsetDateTime.class, OffsetDateTime::parse),
                    plain(ZonedDateTime.class, ZonedDateTime::parse),
                    plain(Year.class, text -> Year.of(Integer.parseInt(text))),
                    plain(YearMonth.class, YearMonth::parse),
                    plain(MonthDay.class, MonthDay::parse),
                    plain(Duration.class, Duration::parse),
                    plain(Period.class, Period::parse),
                    plain(ZoneId.class, ZoneId::of),
                    plain(ZoneOffset.class, ZoneOffset::of),
                    millis("Date", Date.class, Date::new),
                    millis("SqlDate", java.sql.Date.class, java.sql.Date::new),
                    millis("SqlTime", Time.class, Time::new),
                    printed(Timestamp.class, value -> value.toInstant().toString(), Scalar::parseTimestamp))
            .collect(Collectors.toUnmodifiableMap(Scalar::type, scalar -> scalar));

    /** Returns the scalar of exactly this class, if there is one. */
    public static @Nullable Scalar of(Class<?> type) {
        Scalar scalar = BY_TYPE.get(type);
        return scalar == null && ZoneId.class.isAssignableFrom(type) ? BY_TYPE.get(ZoneId.class) : scalar;
    }

    public static Collection<Scalar> all() {
        return BY_TYPE.values();
    }

    public static boolean isImmutable(Class<?> type) {
        return of(type) != null && !Date.class.isAssignableFrom(type);
    }

    public String print(Object value) {
        return printer.apply(value);
    }

    public Object parse(String text) {
        return parser.apply(text);
    }

    private static <T> Scalar plain(Class<T> type, Function<String, T> parser) {
        return new Scalar(type.getSimpleName(), type, Object::toString, parser);
    }

    private static <T> Scalar printed(Class<T> type, Function<T, String> printer, Function<String, T> parser) {
        return new Scalar(type.getSimpleName(), type, printer.compose(type::cast), parser);
    }

    @SuppressWarnings("JavaUtilDate")
    private static <T extends Date> Scalar millis(String name, Class<T> type, LongFunction<T> constructor) {
        return new Scalar(
                name,
                type,
                value -> Instant.ofEpochMilli(((Date) value).getTime()).toString(),
                text -> constructor.apply(Instant.parse(text).toEpochMilli()));
    }

    /** Every ill-formed locale, such as {@code new Locale("zh_CN")}, has the same tag. */
    private static String printLocale(Locale locale) {
        String tag = locale.toLanguageTag();
        if (!Locale.forLanguageTag(tag).equals(locale)) {
            throw new CodecException("The locale " + locale + " is ill-formed, and so cannot be a cache key or a part "
                    + "of one. Make it with Locale.forLanguageTag, as from \"zh-CN\".");
        }
        return tag;
    }

    private static Timestamp parseTimestamp(String text) {
        return Timestamp.from(Instant.parse(text));
    }

    private static Boolean parseBoolean(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("neither true nor false");
        }
        return Boolean.valueOf(text);
    }

    private static Character parseCharacter(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException("not one character");
        }
        return text.charAt(0);
    }
}
