package io.seawall.cli.commands;

import io.seawall.admin.FleetAdmin;
import io.seawall.cli.console.ConsoleServer;
import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "console", description = "Serves the live console on this machine, until Ctrl-C.")
final class Console extends FleetCommand {
    @Option(names = "--port", paramLabel = "N", description = "The port on 127.0.0.1. Default: any free one.")
    private int port;

    @Option(names = "--read-only", description = "Refuses every change.")
    private boolean readOnly;

    @Override
    int run(FleetAdmin fleet) throws IOException, InterruptedException {
        try (ConsoleServer server = ConsoleServer.start(fleet, port, readOnly)) {
            show(Map.of("link", server.link()), () -> "Console: " + server.link() + "\nThe link is its password.\n");
            Thread.currentThread().join();
        }
        return SeawallCommand.DONE;
    }
}
