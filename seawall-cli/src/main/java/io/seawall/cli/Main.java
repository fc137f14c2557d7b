package io.seawall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.cli.commands.SeawallCommand;
import java.io.PrintWriter;
import java.util.logging.LogManager;

/** The entry point of the {@code seawall} command. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // A command says in one line what went wrong; the library's warnings would only repeat it.
        LogManager.getLogManager().reset();
        System.exit(SeawallCommand.run(
                System.getenv(),
                System.in,
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                arguments));
    }
}
