package io.seawall.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.admin.FleetAdmin;
import io.seawall.admin.SafeText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "clear", description = "Invalidates every key of a cache at once. It asks first.")
final class Clear extends FleetCommand {
    @Parameters(paramLabel = "CACHE", description = "The cache's name.")
    private String cache = "";

    @Option(
            names = {"-y", "--yes"},
            description = "Does not ask.")
    private boolean confirmed;

    @Override
    int run(FleetAdmin fleet) throws IOException {
        fleet.status().requireCache(cache);
        if (!confirmed && !ask(fleet)) {
            err().println("Nothing was cleared. Answer y, or pass --yes.");
            return SeawallCommand.NOT_ALL_WELL;
        }
        operator(fleet).clear(cache);
        return done("Cleared cache " + SafeText.quote(cache) + " on every node.");
    }

    private boolean ask(FleetAdmin fleet) throws IOException {
        err().printf(
                        "Every key of cache %s in %s will be loaded from the database again. Clear it? [y/N] ",
                        SafeText.quote(cache), SafeText.quote(fleet.namespace()));
        String answer = new BufferedReader(new InputStreamReader(root().in, UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }
}
