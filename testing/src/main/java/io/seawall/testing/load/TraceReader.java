package io.seawall.testing.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;

/** Reads an access trace: UTF-8 CSV, gzipped or not, with the columns {@code time_ms}, {@code key} and {@code op}. */
public final class TraceReader {
    private static final int MAX_ROWS = 2_000_000;
    private static final List<String> COLUMNS = List.of("time_ms", "key", "op");
    private static final List<String> READS = List.of("get", "read");
    private static final List<String> WRITES = List.of("set", "put", "write", "update", "del", "delete");
    private static final Pattern SEPARATOR = Pattern.compile("[,;\t]");
    private static final Pattern MILLIS = Pattern.compile("\\d{1,15}(\\.\\d{1,18})?");

    private record Row(long micros, String key, boolean write) {}

    private final Path file;
    private final long spanMicros;
    private final List<Row> rows = new ArrayList<>();
    private List<String> header = List.of();
    private long earliestMicros = Long.MAX_VALUE;

    private TraceReader(Path file, Duration span) {
        this.file = file;
        this.spanMicros = span.toNanos() / 1_000;
    }

    /**
     * Returns the requests within {@code span} of the earliest, in time order, with keys numbered by first appearance.
     * It looks at the first two million rows.
     *
     * @throws IllegalArgumentException if the file cannot be read as a trace; the message says where and why
     */
    public static List<Request> read(Path file, Duration span) {
        TraceReader reader = new TraceReader(file, span);
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(file));
                CSVParser parser = parse(text(bytes))) {
            reader.readRows(parser);
        } catch (IOException e) {
            throw reader.unreadable(e);
        } catch (UncheckedIOException e) {
            throw reader.unreadable(e.getCause() == null ? e : e.getCause());
        }
        return reader.requests();
    }

    private static BufferedReader text(InputStream bytes) throws IOException {
        bytes.mark(2);
        boolean gzipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        bytes.reset();
        InputStream plain = BOMInputStream.builder()
                .setInputStream(gzipped ? new GZIPInputStream(bytes) : bytes)
                .get();
        return new BufferedReader(new InputStreamReader(plain, UTF_8.newDecoder()));
    }

    /** Spreadsheets also save with semicolons or tabs. The header has no such character but its separator. */
    private static CSVParser parse(BufferedReader text) throws IOException {
        char[] opening = new char[1_024];
        text.mark(opening.length);
        int length = Math.max(0, text.read(opening));
        text.reset();
        Matcher separator = SEPARATOR.matcher(new String(opening, 0, length));
        return CSVFormat.DEFAULT
                .builder()
                .setDelimiter(separator.find() ? separator.group() : ",")
                .setIgnoreSurroundingSpaces(true)
                .setTrim(true)
                .get()
                .parse(text);
    }

    private void readRows(CSVParser parser) {
        for (CSVRecord record : parser) {
            if (record.getRecordNumber() > MAX_ROWS) {
                return;
            }
            if (record.stream().allMatch(String::isBlank)) {
                continue;
            }
            long line = parser.getCurrentLineNumber();
            if (header.isEmpty()) {
                readHeader(record, line);
                continue;
            }
            Row row = readRow(record, line);
            earliestMicros = Math.min(earliestMicros, row.micros());
            if (inSpan(row)) {
                rows.add(row);
            }
        }
    }

    private void readHeader(CSVRecord record, long line) {
        header = record.stream()
                .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[ -]", "_"))
                .toList();
        if (!header.containsAll(COLUMNS)) {
            throw bad(line, String.join(",", record), "is not the header. Start with time_ms,key,op");
        }
    }

    private Row readRow(CSVRecord record, long line) {
        if (record.stream().skip(header.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw bad(line, String.join(",", record), "has more cells than the header. Quote a key that has commas");
        }
        String time = cell(record, "time_ms", line);
        if (!MILLIS.matcher(time).matches()) {
            throw bad(line, time, "is not a time_ms. Write milliseconds in digits, as in 1500 or 1500.25");
        }
        String op = cell(record, "op", line).toLowerCase(Locale.ROOT);
        if (!READS.contains(op) && !WRITES.contains(op)) {
            throw bad(line, op, "is not an op. Reads are " + READS + " and writes are " + WRITES);
        }
        long micros = new BigDecimal(time).movePointRight(3).longValue();
        return new Row(micros, cell(record, "key", line), WRITES.contains(op));
    }

    private String cell(CSVRecord record, String column, long line) {
        int index = header.indexOf(column);
        if (index >= record.size() || record.get(index).isEmpty()) {
            throw bad(line, String.join(",", record), "has no " + column + ". Fill it in or remove the row");
        }
        return record.get(index);
    }

    private boolean inSpan(Row row) {
        return row.micros() - earliestMicros < spanMicros;
    }

    private List<Request> requests() {
        if (rows.isEmpty()) {
            throw new IllegalArgumentException(file + " has no requests. It needs rows under time_ms,key,op.");
        }
        rows.removeIf(row -> !inSpan(row));
        rows.sort(Comparator.comparingLong(Row::micros));
        Map<String, Integer> numbers = new HashMap<>();
        List<Request> requests = new ArrayList<>(rows.size());
        for (Row row : rows) {
            int key = numbers.computeIfAbsent(row.key(), unused -> numbers.size());
            requests.add(new Request((row.micros() - earliestMicros) * 1_000, key, row.write()));
        }
        return requests;
    }

    private IllegalArgumentException bad(long line, String text, String problem) {
        String shown = (text.length() > 60 ? text.substring(0, 60) + "..." : text).replaceAll("\\p{Cntrl}", " ");
        return new IllegalArgumentException(file + ", line " + line + ": \"" + shown + "\" " + problem + ".");
    }

    private IllegalArgumentException unreadable(Exception cause) {
        String why = cause.toString();
        if (cause instanceof NoSuchFileException) {
            why = "there is no such file.";
        } else if (cause instanceof CharacterCodingException) {
            why = "it is not UTF-8 text. Save it as CSV in UTF-8.";
        }
        return new IllegalArgumentException("Cannot read the trace " + file + ": " + why, cause);
    }
}
