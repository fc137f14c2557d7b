package io.seawall.drill;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.testing.load.LoadGenerator;
import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The entry point of {@code ./demo}. */
public final class Main {
    private static final int REQUEST_THREADS = 100 * Sale.NODES;
    private static final int BAD_INPUT = 2;
    private static final int INTERRUPTED = 130;

    /** Held because the logging framework forgets the level of a logger that nobody holds. */
    private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

    private Main() {}

    public static void main(String[] arguments) {
        POSTGRESQL_LOG.setLevel(Level.OFF); // It logs a malformed URL whole, password included.
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        CompletableFuture<Integer> status = new CompletableFuture<>();
        try (LoadGenerator load = new LoadGenerator(REQUEST_THREADS, Duration.ofSeconds(30))) {
            // Ctrl-C only stops the load, so that cleaning up takes the same path as after a whole run.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                load.stop();
                status.completeOnTimeout(INTERRUPTED, 60, TimeUnit.SECONDS).join();
            }));
            status.complete(run(arguments, load, out::print, System.err::print));
        } finally {
            status.complete(1);
        }
        System.exit(status.join());
    }

    /** Returns the exit status. */
    static int run(String[] arguments, LoadGenerator load, Consumer<String> out, Consumer<String> err) {
        Passwords passwords = new Passwords(arguments);
        try {
            Options options = Options.parse(arguments);
            if (options.help) {
                out.accept(Options.usage());
            } else {
                new Drill(options, load, out, passwords).run(Round.all());
            }
            return 0;
        } catch (Exception e) {
            boolean stopped = e instanceof CancellationException;
            err.accept(stopped ? "\nStopped.\n" : passwords.hide(describe(e)));
            for (Throwable whileCleaning : e.getSuppressed()) {
                err.accept(passwords.hide(describe(whileCleaning)));
            }
            if (stopped) {
                return INTERRUPTED;
            }
            return e instanceof IllegalArgumentException ? BAD_INPUT : 1;
        }
    }

    /** Returns one line: the message and, unless it is about the input, that of the deepest cause. */
    private static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && !(failure instanceof IllegalArgumentException)) {
            root = root.getCause();
        }
        return "demo: " + message(failure) + (root == failure ? "" : ": " + message(root)) + "\n";
    }

    private static String message(Throwable failure) {
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
