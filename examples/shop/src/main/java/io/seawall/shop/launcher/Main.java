package io.seawall.shop.launcher;

import io.seawall.testing.demo.DemoCommand;
import java.util.function.Consumer;

/** The entry point of {@code ./demo shop}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Stop stop = new Stop();
        System.exit(DemoCommand.runStoppably(
                () -> run(arguments, stop, System.out::print, System.err::print), stop::request));
    }

    /** Returns the exit status. */
    static int run(String[] arguments, Stop stop, Consumer<String> out, Consumer<String> err) {
        return DemoCommand.statusOf(arguments, err, passwords -> {
            Options options = Options.parse(arguments);
            if (options.help) {
                out.accept(new Options().usage());
            } else {
                new ShopDemo(options, stop, text -> out.accept(passwords.hide(text))).run();
            }
        });
    }
}
