package io.seawall.shop.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.seawall.shop.launcher.Database.Ledger;
import io.seawall.shop.launcher.NodeClient.ReadCounts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShopDemoTest {
    private static final Pattern CONSOLE_LINK = Pattern.compile("http://127\\.0\\.0\\.1:\\d+/\\p{XDigit}{40}/");

    @Test
    @Timeout(300)
    void threeJvmsSellExactlyTheStockUnderAConsoleAndLeaveNoProcess() throws Exception {
        Options options = Options.parse("--buyers", "400", "--items", "40", "--stay", "1");
        StringBuilder output = new StringBuilder();
        List<String> pages = new ArrayList<>();
        List<String> states = new ArrayList<>();
        Consumer<String> reader = text -> {
            System.out.print(text);
            output.append(text);
            Matcher link = CONSOLE_LINK.matcher(text);
            if (link.find()) {
                pages.add(fetch(link.group()));
                states.add(fetch(link.group() + "state"));
            }
        };

        Outcome outcome = new ShopDemo(options, new Stop(), reader).run();

        assertThat(outcome.sum(ReadCounts::buys)).isEqualTo(400);
        assertThat(outcome.sum(ReadCounts::sales)).isEqualTo(40);
        assertThat(outcome.ledger().orders()).isEqualTo(40);
        // Without a cache these would be 400 and over 800. A stalled machine can add a few loads.
        assertThat(outcome.sum(ReadCounts::productQueries)).isBetween(1L, 40L);
        assertThat(outcome.sum(ReadCounts::stockQueries)).isBetween(2L, 200L);
        assertThat(output).containsPattern("\\./seawall top --redis redis://\\S+ --namespace shop");
        // The link is printed before the sale, and again after it.
        assertThat(pages).hasSize(2).allMatch(page -> page.contains("console.js"));
        assertThat(states.get(1)).contains("\"namespace\":\"shop\"", "\"product\"", "\"stock\"");
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    private static String fetch(String link) {
        try (InputStream in = URI.create(link).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @ParameterizedTest
    @CsvSource({"11, 0, The orders do not match", "10, 1001, more than max-lag"})
    void overSellingOrLateStockFailsTheRun(long orders, long lag, String message) {
        ReadCounts node = new ReadCounts(20, 20, 20, orders, 1, 1, orders, 5_000, 5_001, 5_000 + lag);
        Outcome outcome = new Outcome(10, Duration.ZERO, new Ledger(orders, orders, 0, 5_000), List.of(node));

        assertThatIllegalStateException().isThrownBy(outcome::check).withMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --buyers 500                                | Raise --buyers or lower --items
            --stay 9999                                 | --stay takes 0 to 3600, not 9999
            --jdbc postgres://me:hunter2@127.0.0.1/shop | --jdbc takes a jdbc:postgresql:
            --jbdc=jdbc:h2:mem:x;PASSWORD=hunter2       | PASSWORD=***
            """)
    void badArgumentsGetOneLineWithoutPasswords(String arguments, String message) {
        StringBuilder output = new StringBuilder();

        assertThat(Main.run(arguments.split(" "), new Stop(), output::append, output::append))
                .isEqualTo(2);
        assertThat(output.toString())
                .contains(message)
                .doesNotContain("hunter2")
                .hasLineCount(1);
    }
}
