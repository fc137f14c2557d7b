package io.seawall.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.testing.load.LoadGenerator;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --seconds 0                                    | --seconds takes 1 to 120, not 0
            --rate fast                                    | '--rate': 'fast' is not an int
            --trace missing.csv                            | missing.csv: there is no such file
            --redis 127.0.0.1^hunter2                      | --redis takes a URI
            --jdbc postgres://me:hunter2@127.0.0.1/shop    | --jdbc takes a jdbc:postgresql:
            --reddis redis://:hunter2@127.0.0.1            | redis://:***@127.0.0.1
            --jbdc=jdbc:h2:mem:x;PASSWORD=hunter2;MODE=DB2 | PASSWORD=***;MODE
            """)
    void badArgumentsGetOneLineWithoutPasswords(String arguments, String message) {
        StringBuilder output = new StringBuilder();
        try (LoadGenerator load = new LoadGenerator(1, Duration.ZERO)) {
            assertThat(Main.run(arguments.split(" "), load, output::append, output::append))
                    .isEqualTo(2);
        }
        assertThat(output.toString())
                .contains(message)
                .doesNotContain("hunter2")
                .hasLineCount(1);
    }
}
