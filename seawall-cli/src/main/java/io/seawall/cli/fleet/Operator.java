package io.seawall.cli.fleet;

import io.seawall.Campaign;
import io.seawall.admin.SafeText;
import io.seawall.cli.fleet.OperatorError.Kind;
import io.seawall.internal.fleet.PlanEditor;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.hot.HotItem;
import io.seawall.internal.journal.ClearMarker;
import io.seawall.internal.report.Event;
import io.seawall.internal.settings.SettingsText;
import io.seawall.spi.EntryKey;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Changes a fleet, and records each change on its timeline. Bad input throws {@link OperatorError} or
 * {@link io.seawall.SettingsException}, and changes nothing.
 */
public final class Operator {
    private final FleetLink link;
    private final String source;
    private final Timeline timeline;
    private final Consumer<String> warnings;

    /** Makes an operator that the timeline knows as {@code source}. */
    public Operator(FleetLink link, String source) {
        this(
                link,
                source,
                warning -> System.getLogger(Operator.class.getName()).log(System.Logger.Level.WARNING, warning));
    }

    /** Makes an operator that tells {@code warnings} of a change that was made but not recorded. */
    public Operator(FleetLink link, String source, Consumer<String> warnings) {
        this.warnings = warnings;
        this.link = link;
        this.source = source;
        this.timeline = new Timeline(link);
    }

    public void mark(String cache, String key, Duration duration) {
        if (duration.isZero() || duration.isNegative()) {
            throw new OperatorError(Kind.BAD_INPUT, "A mark needs a time to last, such as 30m");
        }
        postMark(cache, key, duration.toNanos());
        record(Event.Kind.MARKED, cache, key, duration.toString());
    }

    public void unmark(String cache, String key) {
        postMark(cache, key, 0);
        record(Event.Kind.UNMARKED, cache, key, "");
    }

    public void invalidate(String cache, String key) {
        link.await(link.store().invalidate(new EntryKey(cache, key), settleOf(cache)));
        record(Event.Kind.INVALIDATED, cache, key, "");
    }

    public void clear(String cache) {
        link.await(ClearMarker.send(link.store(), cache, settleOf(cache)));
        record(Event.Kind.CLEARED, cache, "", "");
    }

    public Preheat preheat(String cache, List<String> keys) {
        Preheat preheat = Preheat.start(link, cache, keys);
        record(Event.Kind.PREHEATED, cache, "", Integer.toString(keys.size()));
        return preheat;
    }

    public Map<String, String> settings() {
        return link.node().fleetSettings().get();
    }

    /** Sets some of the fleet's settings, and leaves the others. */
    public void set(Map<String, String> settings) {
        Map<String, String> canonical = SettingsText.canonical(settings);
        requireCachesIn(canonical.keySet());
        editor().change(old -> {
            Map<String, String> changed = new HashMap<>(old);
            changed.putAll(canonical);
            return changed;
        });
        record(Event.Kind.SETTINGS_CHANGED, "", "", canonical.toString());
    }

    /** Removes some of the fleet's settings, or none if one of them is not set. */
    public void unset(Collection<String> typed) {
        List<String> names = typed.stream().map(SettingsText::canonicalName).toList();
        editor().change(old -> {
            for (String name : names) {
                if (!old.containsKey(name)) {
                    requireCachesIn(List.of(name));
                    throw new OperatorError(
                            Kind.NOT_FOUND,
                            SafeText.quote(name) + " is not set for the fleet, so nothing was changed. Set: "
                                    + listed(old.keySet()));
                }
            }
            Map<String, String> changed = new HashMap<>(old);
            names.forEach(changed::remove);
            return changed;
        });
        record(Event.Kind.SETTINGS_CHANGED, "", "", "unset " + String.join(", ", names));
    }

    public List<Campaign> campaigns() {
        return link.node().fleetSettings().campaigns();
    }

    public void addCampaign(Campaign campaign) {
        campaign.keys().keySet().forEach(FleetStatus.read(link)::requireCache);
        requireCachesIn(SettingsText.canonical(campaign.settings()).keySet());
        link.node().fleetSettings().addCampaign(campaign);
        record(Event.Kind.CAMPAIGN_ADDED, "", "", campaign.name());
    }

    public void cancelCampaign(String name) {
        if (!link.node().fleetSettings().cancelCampaign(name)) {
            throw new OperatorError(
                    Kind.NOT_FOUND,
                    "There is no campaign " + SafeText.quote(name) + ". Campaigns: "
                            + listed(campaigns().stream().map(Campaign::name).toList()));
        }
        record(Event.Kind.CAMPAIGN_CANCELLED, "", "", name);
    }

    private void requireCachesIn(Collection<String> settingNames) {
        FleetStatus status = FleetStatus.read(link);
        for (String name : settingNames) {
            String cache = SettingsText.cacheIn(name);
            // Settings find their cache in any letter case.
            if (cache != null && status.caches().stream().noneMatch(cache::equalsIgnoreCase)) {
                status.requireCache(cache);
            }
        }
    }

    private void record(Event.Kind kind, String cache, String key, String detail) {
        try {
            timeline.record(kind, source, cache, key, detail);
        } catch (OperatorError failure) {
            warnings.accept("The change was made, but is not on the timeline. " + failure.getMessage());
        }
    }

    private static String listed(Collection<String> names) {
        return names.isEmpty()
                ? "none"
                : names.stream().sorted().map(SafeText::quote).collect(Collectors.joining(", "));
    }

    private PlanEditor editor() {
        return (PlanEditor) link.node().fleetSettings();
    }

    private void postMark(String cache, String key, long life) {
        FleetStatus.read(link).requireCache(cache);
        link.await(link.store()
                .registry()
                .write(RegistryWatcher.SECTION, List.of(HotItem.MARKED.update(new EntryKey(cache, key), life)), true));
    }

    private long settleOf(String cache) {
        FleetStatus status = FleetStatus.read(link);
        status.requireSettingsOf(cache);
        return status.resolvedSettingsOf(cache).settle().toNanos();
    }
}
