package io.seawall.cli.text;

import io.seawall.admin.AdminException;
import io.seawall.admin.SafeText;
import io.seawall.admin.TextForms;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes moments and spans. A moment always names its time zone. */
public final class Times {
    private static final Pattern MOMENT = Pattern.compile(
            "(?i)(\\d{4})[-/](\\d{1,2})[-/](\\d{1,2})[T\\s]+(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:\\.\\d+)?)?\\s*(.*)");
    private static final DateTimeFormatter SHOWN = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss xxx", Locale.ROOT);

    private Times() {}

    /** Reads {@code now}, a span from {@code base} such as {@code +2h}, or a date and time with a zone or an offset. */
    public static Instant parse(String typed, Instant now, Instant base) {
        String text = typed.strip();
        if (text.equalsIgnoreCase("now")) {
            return now;
        }
        if (text.startsWith("+")) {
            return base.plus(TextForms.duration(text.substring(1)));
        }
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches() || parts.group(7).isEmpty()) {
            throw refusal(typed, parts.matches() ? "names no time zone" : "is not a time");
        }
        try {
            LocalDateTime local = LocalDateTime.of(
                    number(parts, 1),
                    number(parts, 2),
                    number(parts, 3),
                    number(parts, 4),
                    number(parts, 5),
                    number(parts, 6));
            List<ZoneOffset> offsets = zoneOf(parts.group(7)).getRules().getValidOffsets(local);
            if (offsets.size() != 1) {
                throw refusal(typed, "is skipped or repeated when the clocks change there, so give an offset");
            }
            return local.toInstant(offsets.get(0));
        } catch (DateTimeException invalid) {
            throw refusal(typed, "has a date, time or zone that does not exist");
        }
    }

    /** Writes a moment in this machine's time zone, with its offset. */
    public static String format(Instant moment) {
        return SHOWN.format(moment.atZone(ZoneId.systemDefault()));
    }

    public static String format(Duration span) {
        Duration size = span.abs();
        String text = size.toDays() > 0
                ? size.toDays() + "d " + size.toHoursPart() + "h"
                : size.toHours() > 0
                        ? size.toHours() + "h " + size.toMinutesPart() + "m"
                        : size.toMinutes() > 0
                                ? size.toMinutes() + "m " + size.toSecondsPart() + "s"
                                : size.toSeconds() > 0 ? size.toSeconds() + "s" : size.toMillis() + "ms";
        return (span.isNegative() ? "-" : "") + text;
    }

    /** Short names such as CST are left out, as they mean different zones in China and in America. */
    private static ZoneId zoneOf(String name) {
        return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElse(name.toUpperCase(Locale.ROOT)));
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    private static AdminException refusal(String typed, String why) {
        return new AdminException(
                AdminException.Kind.BAD_INPUT,
                SafeText.quote(typed) + " " + why
                        + ". Write it as '2030-06-18 20:00 +08:00', '2030-06-18 20:00 Asia/Shanghai', now, or +30m");
    }
}
