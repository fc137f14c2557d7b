package io.seawall.testing.demo;

import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What the command lines of the demos have in common. */
public abstract class DemoOptions {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = Integer.MAX_VALUE,
            description = "Shows this help.")
    public boolean help;

    public String usage() {
        return new CommandLine(this).getUsageMessage();
    }

    /** Fills in the options, or throws {@link IllegalArgumentException}. */
    protected void read(String... arguments) {
        CommandLine command = new CommandLine(this).setExpandAtFiles(false);
        try {
            command.parseArgs(arguments);
        } catch (CommandLine.ParameterException e) {
            throw new IllegalArgumentException(e.getMessage() + ". See " + command.getCommandName() + " --help.");
        }
    }
}
