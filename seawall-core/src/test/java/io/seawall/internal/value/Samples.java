package io.seawall.internal.value;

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
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

public final class Samples {

    private Samples() {}

    /** Returns one awkward value of each scalar type. */
    @SuppressWarnings("JavaUtilDate")
    public static List<Object> scalars() {
        return List.of(
                "a \"b\", [c]\\",
                true,
                ',',
                (byte) -1,
                (short) 2,
                3,
                4L,
                BigInteger.TWO.pow(70),
                new BigDecimal("1.500"),
                0.1f,
                Double.valueOf("2e23"),
                new UUID(1, 2),
                URI.create("https://example.com/a?b=c"),
                Currency.getInstance("CNY"),
                Locale.SIMPLIFIED_CHINESE,
                Instant.ofEpochSecond(-1, 1),
                LocalDate.of(2030, 1, 31),
                LocalTime.of(1, 2, 3, 4),
                LocalDateTime.of(2030, 1, 31, 0, 0),
                OffsetTime.parse("10:00:00.000000001+05:45"),
                OffsetDateTime.parse("2030-01-31T10:00:00.000000001-03:30"),
                ZonedDateTime.parse("2030-10-27T02:30+02:00[Europe/Paris]").withLaterOffsetAtOverlap(),
                Year.of(2030),
                YearMonth.of(2030, 1),
                MonthDay.of(2, 29),
                Duration.ofNanos(-1),
                Period.of(1, -2, 3),
                ZoneId.of("Asia/Shanghai"),
                ZoneOffset.ofHours(8),
                new Date(1_234),
                new java.sql.Date(86_400_000),
                new Time(3_600_123),
                Timestamp.from(Instant.ofEpochSecond(5, 123_456_789)));
    }
}
