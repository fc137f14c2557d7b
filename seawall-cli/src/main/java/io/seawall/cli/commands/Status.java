package io.seawall.cli.commands;

import io.seawall.Health;
import io.seawall.admin.FleetAdmin;
import io.seawall.admin.FleetStatus;
import io.seawall.admin.NodeStatus;
import io.seawall.admin.Traffic;
import io.seawall.cli.text.Grid;
import io.seawall.cli.text.Times;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Shows the nodes, where reads end, what is degraded, and settings that differ.")
final class Status extends FleetCommand {

    @Override
    int run(FleetAdmin fleet) {
        FleetStatus status = fleet.status();
        List<FleetStatus.Difference> differences = status.differences();
        show(
                Map.of(
                        "time",
                        status.time(),
                        "perSecond",
                        status.perSecond(),
                        "nodes",
                        status.nodes(),
                        "differences",
                        differences,
                        "settingsUnknown",
                        status.nodesWithUnknownSettings()),
                () -> status.nodes().isEmpty()
                        ? NO_NODE + ".\n"
                        : nodes(status) + "\n" + caches(status) + problems(status) + differences(differences)
                                + unknown(status));
        boolean well = !status.nodes().isEmpty()
                && status.nodes().stream().allMatch(node -> node.problems().isEmpty());
        return well ? SeawallCommand.DONE : SeawallCommand.NOT_ALL_WELL;
    }

    private static Grid nodes(FleetStatus status) {
        Grid grid = new Grid("NODE", "UP", "READS/S", "LOADS/S", "HEALTH");
        for (NodeStatus node : status.nodes()) {
            Traffic rate = status.perSecond(node);
            String up = Times.format(Duration.between(node.startedAt(), status.time()));
            grid.add(
                    node.name(), up, rate.reads(), rate.loads(), node.problems().isEmpty() ? "well" : "degraded");
        }
        return grid;
    }

    private static Grid caches(FleetStatus status) {
        Grid grid = new Grid(
                "CACHE",
                "READS/S",
                "LOADS/S",
                "READS SINCE START",
                "LOCAL",
                "REDIS",
                "MISSED",
                "LOADS",
                "FAILED",
                "TIMEOUTS");
        for (String cache : status.caches()) {
            Traffic rate = status.perSecond(cache);
            Traffic total = status.total(cache);
            grid.add(
                    cache,
                    rate.reads(),
                    rate.loads(),
                    total.reads(),
                    share(total.localHits(), total),
                    share(total.storeHits(), total),
                    share(total.misses(), total),
                    total.loads(),
                    total.loadFailures(),
                    total.timeouts());
        }
        return grid;
    }

    private static String problems(FleetStatus status) {
        Grid grid = new Grid();
        for (NodeStatus node : status.nodes()) {
            for (Health.Problem problem : node.problems()) {
                grid.add(node.name(), problem.kind(), problem.detail());
            }
        }
        return grid.toString().isEmpty() ? "" : "\nDegraded:\n" + grid;
    }

    private static String differences(List<FleetStatus.Difference> differences) {
        Grid grid = new Grid();
        differences.forEach(each -> each.nodesByValue()
                .forEach((value, nodes) ->
                        grid.add(each.cache(), each.setting() + "=" + value, String.join(", ", nodes))));
        return differences.isEmpty() ? "" : "\nSettings that differ between nodes:\n" + grid;
    }

    private static String unknown(FleetStatus status) {
        Grid grid = new Grid();
        status.nodesWithUnknownSettings().forEach(grid::add);
        return grid.toString().isEmpty() ? "" : "\nSettings unknown until these nodes report them again:\n" + grid;
    }

    private static String share(long part, Traffic total) {
        return total.reads() == 0 ? "-" : String.format(Locale.ROOT, "%.1f%%", 100.0 * part / total.reads());
    }
}
