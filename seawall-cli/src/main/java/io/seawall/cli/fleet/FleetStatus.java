package io.seawall.cli.fleet;

import io.seawall.CacheSettings;
import io.seawall.Health;
import io.seawall.admin.SafeText;
import io.seawall.admin.SettingInForce;
import io.seawall.internal.report.NodeReport;
import io.seawall.internal.report.NodeSettingsReport;
import io.seawall.internal.report.Traffic;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.internal.settings.Setting;
import io.seawall.spi.FleetRegistry.Section;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What the nodes last said.
 *
 * @param time the store's
 * @param settings by node, for the nodes whose settings have been published
 */
public record FleetStatus(Instant time, List<NodeReport> nodes, Map<String, NodeSettingsReport> settings) {

    public static final String NO_NODE = "No node of this fleet is running";

    /** A busy node reports each second, so older rates are those of a node that has gone. */
    private static final Duration RATES_HOLD_FOR = Duration.ofSeconds(3);

    private static final Duration SILENT_WHEN_BUSY = Duration.ofSeconds(5);
    private static final Duration SILENT_WHEN_IDLE = Duration.ofSeconds(15);

    /** A setting on which nodes disagree, with the nodes that have each value. */
    public record Difference(String cache, String setting, Map<String, List<String>> nodesByValue) {}

    public static FleetStatus read(FleetLink link) {
        Section page = link.read(NodeReport.SECTION);
        List<NodeReport> nodes = FleetLink.postsOn(page, NodeReport.class).values().stream()
                .map(node -> withSilence(node, page.time()))
                .toList();
        Map<String, NodeSettingsReport> published =
                FleetLink.postsOn(link.read(NodeSettingsReport.SECTION), NodeSettingsReport.class);
        Map<String, NodeSettingsReport> byNode = new TreeMap<>();
        for (NodeReport node : nodes) {
            NodeSettingsReport own = published.get(node.settings());
            if (own != null) {
                byNode.put(node.name(), own);
            }
        }
        return new FleetStatus(page.time(), nodes, byNode);
    }

    public SortedSet<String> caches() {
        return nodes.stream()
                .flatMap(node -> node.caches().keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Throws, listing the caches that exist, unless some node has this one. */
    public void requireCache(String cache) {
        if (nodes.isEmpty()) {
            throw new OperatorError(OperatorError.Kind.NOT_FOUND, NO_NODE + ", so its caches are not known");
        }
        if (!caches().contains(cache)) {
            throw new OperatorError(
                    OperatorError.Kind.NOT_FOUND,
                    "No running node has a cache " + SafeText.quote(cache) + ". They have: "
                            + caches().stream().map(SafeText::quote).collect(Collectors.joining(", ")));
        }
    }

    /** Tells whether {@link #settingsOf} rests on a node's word. If not, it gives the defaults. */
    public boolean knowsSettingsOf(String cache) {
        return settings.values().stream().anyMatch(report -> report.caches().containsKey(cache));
    }

    /** As {@link #requireCache}, and throws too unless the cache's settings are known. */
    public void requireSettingsOf(String cache) {
        requireCache(cache);
        if (!knowsSettingsOf(cache)) {
            throw new OperatorError(
                    OperatorError.Kind.UNREACHABLE,
                    "Redis has lost the nodes' settings for cache " + SafeText.quote(cache)
                            + ". They report them again within 15 seconds; try again");
        }
    }

    public List<String> nodesWithUnknownSettings() {
        return nodes.stream()
                .map(NodeReport::name)
                .filter(name -> !settings.containsKey(name))
                .toList();
    }

    public Traffic perSecond(NodeReport node, String cache) {
        NodeReport.Cache report = node.caches().get(cache);
        return report == null || node.time().plus(RATES_HOLD_FOR).isBefore(time) ? Traffic.NONE : report.perSecond();
    }

    public Traffic perSecond(NodeReport node) {
        return node.caches().keySet().stream()
                .map(cache -> perSecond(node, cache))
                .reduce(Traffic.NONE, Traffic::plus);
    }

    public Traffic perSecond() {
        return nodes.stream().map(this::perSecond).reduce(Traffic.NONE, Traffic::plus);
    }

    /** Returns every setting of a cache as most of its nodes have it. */
    public List<SettingInForce> settingsOf(String cache) {
        return withDefaults(usualSettingsOf(cache));
    }

    /** As {@link #settingsOf}, worked out. */
    public CacheSettings resolvedSettingsOf(String cache) {
        return layered(usualSettingsOf(cache)).forCache(cache);
    }

    public List<Difference> differences() {
        List<Difference> differences = new ArrayList<>();
        for (String cache : caches()) {
            Map<String, Map<String, List<String>>> bySetting = new TreeMap<>();
            settings.forEach((node, report) -> {
                List<SettingInForce> own = report.caches().get(cache);
                for (SettingInForce setting : own == null ? List.<SettingInForce>of() : withDefaults(own)) {
                    bySetting
                            .computeIfAbsent(setting.name(), name -> new TreeMap<>())
                            .computeIfAbsent(setting.value(), value -> new ArrayList<>())
                            .add(node);
                }
            });
            bySetting.forEach((setting, values) -> {
                if (values.size() > 1) {
                    differences.add(new Difference(cache, setting, values));
                }
            });
        }
        return differences;
    }

    private List<SettingInForce> usualSettingsOf(String cache) {
        return settings.values().stream()
                .filter(report -> report.caches().containsKey(cache))
                .collect(Collectors.groupingBy(
                        report -> report.caches().getOrDefault(cache, List.of()), Collectors.counting()))
                .entrySet()
                .stream()
                .max(Comparator.comparingLong(Map.Entry::getValue))
                .map(Map.Entry::getKey)
                .orElse(List.of());
    }

    private static List<SettingInForce> withDefaults(List<SettingInForce> set) {
        return layered(set).describe("any").stream()
                .map(derived -> set.stream()
                        .filter(own -> own.name().equals(derived.name()))
                        .findFirst()
                        .orElse(derived))
                .toList();
    }

    private static LayeredSettings layered(List<SettingInForce> set) {
        Map<String, String> asDefaults = new HashMap<>();
        for (SettingInForce setting : set) {
            if (Arrays.stream(Setting.values())
                    .anyMatch(
                            known -> known.isPerCache() && known.canonicalName().equals(setting.name()))) {
                asDefaults.put("defaults." + setting.name(), setting.value());
            }
        }
        return LayeredSettings.of(asDefaults);
    }

    /** A report outlives a node that was killed or cut off, and must not vouch for its health meanwhile. */
    static NodeReport withSilence(NodeReport node, Instant now) {
        boolean busy = node.caches().values().stream()
                .anyMatch(cache -> cache.perSecond().reads() > 0);
        Duration silence = Duration.between(node.time(), now);
        if (silence.compareTo(busy ? SILENT_WHEN_BUSY : SILENT_WHEN_IDLE) <= 0) {
            return node;
        }
        Health.Problem problem = new Health.Problem(
                Health.Kind.STORE_UNREACHABLE,
                "No report for " + silence.toSeconds() + " s: the node has died, or cannot reach Redis");
        return new NodeReport(
                node.name(),
                node.startedAt(),
                node.time(),
                node.caches(),
                List.of(problem),
                node.settings(),
                node.events());
    }
}
