package io.seawall.testing.demo;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;

/** What the demos do alike: Ctrl-C, bad input, and one line and an exit status for each failure. */
public final class DemoCommand {
    private static final int BAD_INPUT = 2;
    private static final int INTERRUPTED = 130;

    /** Held because the logging framework forgets the level of a logger that nobody holds. */
    private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");

    /** A demo. It throws {@link IllegalArgumentException} for bad input, and {@link CancellationException} if stopped. */
    public interface Demo {
        void play(Passwords passwords) throws Exception;
    }

    private DemoCommand() {}

    /** Runs a demo and returns its status. Ctrl-C only calls {@code stop}, so it cleans up as after a whole run. */
    public static int runStoppably(IntSupplier demo, Runnable stop) {
        POSTGRESQL_LOG.setLevel(Level.OFF); // It logs a malformed URL whole, password included.
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stop.run();
            status.completeOnTimeout(INTERRUPTED, 60, TimeUnit.SECONDS).join();
        }));
        try {
            status.complete(demo.getAsInt());
        } finally {
            status.complete(1);
        }
        return status.join();
    }

    /** Plays a demo, reports its failure without the arguments' passwords, and returns the exit status. */
    public static int statusOf(String[] arguments, Consumer<String> err, Demo demo) {
        Passwords passwords = new Passwords(arguments);
        try {
            demo.play(passwords);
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

    public static void requireWithin(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(option + " takes " + least + " to " + most + ", not " + value + ".");
        }
    }

    public static void requireDriver(String url) {
        try {
            DriverManager.getDriver(url);
        } catch (SQLException e) {
            throw new IllegalArgumentException("--jdbc takes a jdbc:postgresql:, jdbc:mariadb: or jdbc:h2: URL, such as"
                    + " jdbc:postgresql://localhost/shop?user=NAME&password=PASSWORD");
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
