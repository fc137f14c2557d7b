package io.seawall.shop.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.seawall.shop.launcher.Database.Ledger;
import io.seawall.shop.launcher.NodeClient.Tally;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShopDemoTest {
    @Test
    @Timeout(300)
    void threeJvmsSellExactlyTheStockAndLeaveNoProcess() throws Exception {
        Options options = Options.parse("--buyers", "400", "--items", "40");

        Outcome outcome = new ShopDemo(options, new Stop(), System.out::print).run();

        assertThat(outcome.sum(Tally::buys)).isEqualTo(400);
        assertThat(outcome.sum(Tally::sales)).isEqualTo(40);
        assertThat(outcome.ledger().orders()).isEqualTo(40);
        // Without a cache these would be 400 and over 800. A stalled machine can add a few loads.
        assertThat(outcome.sum(Tally::productQueries)).isBetween(1L, 40L);
        assertThat(outcome.sum(Tally::stockQueries)).isBetween(2L, 200L);
        assertThat(ProcessHandle.current().children()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"11, 0, The orders do not match", "10, 1001, more than max-lag"})
    void overSellingOrLateStockFailsTheRun(long orders, long lag, String message) {
        Tally node = new Tally(20, 20, 20, orders, 1, 1, orders, 5_000, 5_001, 5_000 + lag);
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
