package io.seawall.testing.load;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceReaderTest {
    private static final String CLEAN = "time_ms,key,op\n0,a,get\n2,b,set\n5,a,get\n";
    private static final List<Request> REQUESTS =
            List.of(new Request(0, 0, false), new Request(2_000_000, 1, true), new Request(5_000_000, 0, false));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "time_ms;key;op\n0;a;get\n2;b,c;set\n5;a;get\n",
                "time_ms\tkey\top\n0\ta\tget\n2\tb\tset\n5\ta\tget\n",
                "\uFEFFTime_MS, Key ,OP\r\n\r\n0, a ,GET\r\n,,\r\n2.0,\"b,c\",Delete\r\n5,a,read",
                "op,size,key,time_ms\nget,1,a,1700000000000\nput,1,b,1700000000002\nget,1,a,1700000000005\n",
                "time_ms,key,op\n1000,late,get\n5,a,get\n0,a,get\n2,b,set\n1001,later,get\n"
            })
    void readsTheRequestsWithinTheSpanHoweverTheyAreSaved(String text) throws IOException {
        assertThat(read(Files.writeString(file(), text))).isEqualTo(REQUESTS);
    }

    @Test
    void readsGzip() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file()))) {
            out.write(CLEAN.getBytes(UTF_8));
        }
        assertThat(read(file())).isEqualTo(REQUESTS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            soon,a,get | line 5: "soon" is not a time_ms
            -1,a,get   | line 5: "-1" is not a time_ms
            6,a,fetch  | line 5: "fetch" is not an op
            6,,get     | line 5: "6,,get" has no key
            6,a        | line 5: "6,a" has no op
            6,a,get,b  | line 5: "6,a,get,b" has more cells
            """)
    void namesTheLineAndValueOfABadRow(String row, String message) throws IOException {
        assertRefused(Files.writeString(file(), CLEAN + row + "\n"), message);
    }

    @Test
    void saysWhyAFileIsNoTrace() throws IOException {
        assertRefused(file(), "no such file");
        assertRefused(Files.writeString(file(), "time_ms,key,op\n"), "has no requests");
        assertRefused(Files.writeString(file(), "0,a,get\n"), "is not the header");
        assertRefused(Files.writeString(file(), CLEAN, UTF_16), "not UTF-8");
    }

    private Path file() {
        return folder.resolve("trace");
    }

    private static List<Request> read(Path file) {
        return TraceReader.read(file, Duration.ofSeconds(1));
    }

    private static void assertRefused(Path file, String message) {
        assertThatIllegalArgumentException().isThrownBy(() -> read(file)).withMessageContaining(message);
    }
}
