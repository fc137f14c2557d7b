package io.seawall.cli.commands;

import io.seawall.Campaign;
import io.seawall.admin.FleetAdmin;
import io.seawall.admin.SafeText;
import io.seawall.cli.text.Grid;
import io.seawall.cli.text.Times;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "campaign",
        description = "Plans a sale: keys that are preheated and pinned, and settings that revert by themselves.",
        subcommands = {CampaignCommands.Add.class, CampaignCommands.ListAll.class, CampaignCommands.Cancel.class})
final class CampaignCommands {
    private CampaignCommands() {}

    @Command(name = "add", description = "Adds a campaign, or replaces the one of that name.")
    static final class Add extends FleetCommand {
        @Parameters(paramLabel = "NAME", description = "The campaign's name.")
        private String name = "";

        @Option(
                names = "--start",
                required = true,
                paramLabel = "TIME",
                description = "'2030-06-18 20:00 +08:00', '2030-06-18 20:00 Asia/Shanghai', now, or +30m.")
        private String start = "";

        @Option(
                names = "--end",
                required = true,
                paramLabel = "TIME",
                description = "Likewise; +2h counts from the start.")
        private String end = "";

        @Option(names = "--keys", paramLabel = "CACHE=FILE", description = "A cache's keys; - is standard input.")
        private Map<String, String> keyFiles = new LinkedHashMap<>();

        @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting for the time of the campaign.")
        private Map<String, String> settings = new LinkedHashMap<>();

        @Mixin
        private KeyFile keyFile = new KeyFile();

        @Override
        int run(FleetAdmin fleet) throws IOException {
            Map<String, List<String>> keys = new HashMap<>();
            for (Map.Entry<String, String> file : keyFiles.entrySet()) {
                keys.put(file.getKey(), keyFile.read(file.getValue(), this));
            }
            Instant now = fleet.status().time();
            Instant from = Times.parse(start, now, now);
            Instant until = Times.parse(end, now, from);
            operator(fleet).addCampaign(new Campaign(name, from, until, keys, settings));
            return done("Campaign " + SafeText.quote(name) + " runs from " + Times.format(from) + " to "
                    + Times.format(until) + ".");
        }
    }

    @Command(name = "list", description = "Lists the campaigns that have not ended.")
    static final class ListAll extends FleetCommand {
        @Override
        int run(FleetAdmin fleet) {
            List<Campaign> campaigns = fleet.campaigns();
            Instant now = fleet.status().time();
            Grid grid = new Grid("NAME", "STATE", "START", "END", "KEYS", "SETTINGS");
            for (Campaign each : campaigns) {
                boolean preheating = !now.isBefore(each.start().minus(Campaign.PREHEAT_LEAD));
                grid.add(
                        each.name(),
                        !now.isBefore(each.start()) ? "running" : preheating ? "preheating" : "planned",
                        Times.format(each.start()),
                        Times.format(each.end()),
                        each.keys().values().stream().mapToInt(List::size).sum(),
                        new TreeMap<>(each.settings())
                                .entrySet().stream().map(Object::toString).collect(Collectors.joining(" ")));
            }
            return show(campaigns, () -> campaigns.isEmpty() ? "There is no campaign.\n" : grid);
        }
    }

    @Command(name = "cancel", description = "Ends a campaign now.")
    static final class Cancel extends FleetCommand {
        @Parameters(paramLabel = "NAME", description = "The campaign's name.")
        private String name = "";

        @Override
        int run(FleetAdmin fleet) {
            operator(fleet).cancelCampaign(name);
            return done("Cancelled campaign " + SafeText.quote(name) + ".");
        }
    }
}
