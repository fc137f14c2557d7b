package io.seawall.cli.commands;

import io.seawall.admin.EntryDetail;
import io.seawall.admin.FleetAdmin;
import io.seawall.admin.TextForms;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that change one key. */
final class KeyChanges {
    private KeyChanges() {}

    @Command(name = "mark", description = "Makes a key hot on every node for a time.")
    static final class Mark extends KeyCommand {
        @Option(names = "--for", paramLabel = "TIME", description = "Such as 30m or 2h. Default: ${DEFAULT-VALUE}.")
        private String duration = "1h";

        @Override
        int run(FleetAdmin fleet) {
            operator(fleet).mark(cache, key, TextForms.duration(duration));
            return done("Marked " + described() + " for " + duration + ".");
        }
    }

    @Command(name = "unmark", description = "Ends a key's mark. It stays hot if it is pinned or read enough.")
    static final class Unmark extends KeyCommand {
        @Override
        int run(FleetAdmin fleet) {
            operator(fleet).unmark(cache, key);
            return done("Unmarked " + described() + ".");
        }
    }

    @Command(name = "invalidate", description = "Ends a key's value on every node.")
    static final class Invalidate extends KeyCommand {
        @Override
        int run(FleetAdmin fleet) {
            boolean absent = fleet.entry(cache, key, false).state() == EntryDetail.State.ABSENT;
            operator(fleet).invalidate(cache, key);
            if (absent) {
                warn("Redis had no entry with this text. If you expected one, give the key as top shows it.");
            }
            return done("Invalidated " + described() + ".");
        }
    }
}
