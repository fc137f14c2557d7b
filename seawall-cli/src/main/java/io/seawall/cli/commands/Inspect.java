package io.seawall.cli.commands;

import io.seawall.admin.SettingInForce;
import io.seawall.cli.fleet.FleetLink;
import io.seawall.cli.fleet.FleetStatus;
import io.seawall.cli.fleet.KeyDetail;
import io.seawall.cli.fleet.KeyViews;
import io.seawall.cli.fleet.StoredEntry;
import io.seawall.cli.text.Grid;
import io.seawall.cli.text.Times;
import io.seawall.spi.EntryKey;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "inspect", description = "Shows one key's entry, its heat, and the strategy in force for it.")
final class Inspect extends KeyCommand {
    @Option(names = "--value", description = "Shows the stored value too.")
    private boolean withValue;

    @Override
    int run(FleetLink link) {
        FleetStatus status = FleetStatus.read(link);
        if (!status.nodes().isEmpty()) {
            status.requireCache(cache);
        }
        if (status.knowsSettingsOf(cache)) {
            KeyDetail detail = new KeyViews(link).inspect(status, cache, key, withValue);
            return show(detail, () -> describe(detail));
        }
        StoredEntry entry = new KeyViews(link).stored(new EntryKey(cache, key), withValue);
        show(entry, () -> describe(entry));
        warn((status.nodes().isEmpty() ? FleetStatus.NO_NODE : "The nodes have yet to report their settings again")
                + ", so heat and strategy are unknown.");
        return SeawallCommand.NOT_ALL_WELL;
    }

    private static Grid describe(StoredEntry entry) {
        Grid grid = new Grid()
                .add("entry", entry.state())
                .add("age", span(entry.age()))
                .add("time left", span(entry.timeLeft()))
                .add("lease", entry.lease())
                .add("lease left", span(entry.leaseLeft()));
        return entry.value() == null ? grid : grid.add("value", entry.value());
    }

    private static Grid describe(KeyDetail detail) {
        SettingInForce setting = detail.strategySetting();
        String layer = setting.layer() == null
                ? "the default"
                : "the " + setting.layer().name().toLowerCase(Locale.ROOT) + " layer";
        Grid grid = new Grid()
                .add("cache", detail.heat().cache())
                .add("key", detail.heat().key())
                .add("entry", detail.state())
                .add("age", span(detail.age()))
                .add("time left", span(detail.timeLeft()))
                .add("lease", detail.lease())
                .add("lease left", span(detail.leaseLeft()))
                .add("hot", detail.heat().isHot() ? detail.heat().reason() : "no")
                .add(
                        "hot since",
                        detail.heat().since() == null
                                ? "-"
                                : Times.format(detail.heat().since()))
                .add("reads/s", detail.heat().readsPerSecond())
                .add("replicas", detail.replicasFilled() + " of " + detail.replicasWanted() + " filled")
                .add("strategy", detail.strategy())
                .add("set by", setting.name() + "=" + setting.value() + ", from " + layer);
        return detail.value() == null ? grid : grid.add("value", detail.value());
    }

    private static String span(@Nullable Duration span) {
        return span == null ? "-" : Times.format(span);
    }
}
