package io.seawall.shop.launcher;

import io.seawall.shop.ShopApplication;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.Environment;

/** Runs the shop as the launcher's child: it says which port it got, and never outlives the launcher. */
public final class NodeMain {
    static final String READY = "Ready on port ";

    private NodeMain() {}

    public static void main(String[] arguments) {
        Thread watchdog = new Thread(NodeMain::haltWithLauncher, "launcher-watchdog");
        watchdog.setDaemon(true);
        watchdog.start();
        Environment environment =
                SpringApplication.run(ShopApplication.class, arguments).getEnvironment();
        System.out.println(READY + environment.getProperty("local.server.port"));
    }

    /** The system closes the launcher's end of this pipe however the launcher ends. */
    private static void haltWithLauncher() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
