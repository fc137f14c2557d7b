package io.seawall.drill;

import static io.seawall.testing.demo.DemoCommand.requireWithin;

import io.seawall.testing.demo.DemoOptions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of {@code ./demo}. */
@Command(
        name = "./demo",
        sortOptions = false,
        usageHelpWidth = 110,
        description = "Plays a flash sale with hand-written cache-aside and then under each Seawall strategy.",
        footer = "%nFor a Spring Boot shop on three JVMs, see ./demo shop --help.")
final class Options extends DemoOptions {
    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description = "Plays a time_ms,key,op CSV, gzipped or not, as the background traffic.")
    @Nullable
    Path trace;

    @Option(
            names = "--redis",
            paramLabel = "URI",
            description = "Uses your Redis, in a namespace that is removed afterwards.")
    @Nullable
    String redis;

    @Option(
            names = "--jdbc",
            paramLabel = "URL",
            description = "Uses your PostgreSQL or MariaDB, with a table that is dropped afterwards.")
    @Nullable
    String jdbc;

    @Option(names = "--seconds", paramLabel = "N", description = "The length of a round (${DEFAULT-VALUE}).")
    int seconds = 7;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Reads of the sale's product per second (${DEFAULT-VALUE}).")
    int rate = 1_000;

    @Option(
            names = "--query-delay",
            paramLabel = "MS",
            description = "Time added to each query for the sale's product (${DEFAULT-VALUE}).")
    int queryDelayMillis = 50;

    static Options parse(String... arguments) {
        Options options = new Options();
        options.read(arguments);
        requireWithin("--seconds", options.seconds, 1, 120);
        requireWithin("--rate", options.rate, 1, 20_000);
        requireWithin("--query-delay", options.queryDelayMillis, 0, 2_000);
        return options;
    }
}
