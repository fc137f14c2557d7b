package io.seawall.cli.commands;

import io.seawall.admin.SafeText;
import io.seawall.cli.fleet.FleetLink;
import io.seawall.cli.fleet.Operator;
import io.seawall.internal.report.Json;
import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that needs a fleet. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
abstract class FleetCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    /** Does the work, and returns the exit code. */
    abstract int run(FleetLink link) throws Exception;

    @Override
    public final Integer call() throws Exception {
        try (FleetLink link = root().connect()) {
            return run(link);
        }
    }

    final SeawallCommand root() {
        return (SeawallCommand) spec.root().userObject();
    }

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    final Operator operator(FleetLink link) {
        return new Operator(link, System.getProperty("user.name") + " (command)", this::warn);
    }

    final void warn(String message) {
        err().println("seawall: " + SafeText.printable(message));
    }

    /** Prints the result as JSON or as text, whose parts must already be printable. */
    final int show(Object result, Supplier<Object> text) {
        out().print(root().json ? SafeText.printable(Json.write(result)) + "\n" : text.get());
        out().flush();
        return SeawallCommand.DONE;
    }

    final int done(String message) {
        return show(Map.of("done", message), () -> SafeText.printable(message) + "\n");
    }
}
