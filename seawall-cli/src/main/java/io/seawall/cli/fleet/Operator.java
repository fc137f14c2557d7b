package io.seawall.cli.fleet;

import io.seawall.Campaign;
import io.seawall.cli.fleet.OperatorError.Kind;
import io.seawall.internal.fleet.BoardWatcher;
import io.seawall.internal.fleet.FleetPlan;
import io.seawall.internal.fleet.PlanEditor;
import io.seawall.internal.hot.HotPost;
import io.seawall.internal.journal.Clears;
import io.seawall.internal.ops.Event;
import io.seawall.internal.settings.LayeredSettings;
import io.seawall.internal.support.Text;
import io.seawall.spi.EntryKey;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Changes a fleet, and records each change on its timeline. Bad input throws {@link OperatorError} or
 * {@link io.seawall.SettingsException}, and changes nothing.
 */
public final class Operator {
    private final FleetLink link;
    private final String source;
    private final Timeline timeline;

    /** Makes an operator that the timeline knows as {@code source}. */
    public Operator(FleetLink link, String source) {
        this.link = link;
        this.source = source;
        this.timeline = new Timeline(link);
    }

    public void mark(String cache, String key, Duration duration) {
        if (duration.isZero() || duration.isNegative()) {
            throw new OperatorError(Kind.BAD_INPUT, "A mark needs a time to last, such as 30m");
        }
        postMark(cache, key, duration.toNanos());
        timeline.record(Event.Kind.MARKED, source, cache, key, duration.toString());
    }

    public void unmark(String cache, String key) {
        postMark(cache, key, 0);
        timeline.record(Event.Kind.UNMARKED, source, cache, key, "");
    }

    public void invalidate(String cache, String key) {
        link.await(link.store().invalidate(new EntryKey(cache, key), settleOf(cache)));
        timeline.record(Event.Kind.INVALIDATED, source, cache, key, "");
    }

    public void clear(String cache) {
        link.await(link.store().invalidate(Clears.markerOf(cache), settleOf(cache)));
        link.await(link.store().clear(cache));
        timeline.record(Event.Kind.CLEARED, source, cache, "", "");
    }

    public Preheat preheat(String cache, List<String> keys) {
        return Preheat.start(link, source, cache, keys);
    }

    public Map<String, String> settings() {
        return link.node().fleetSettings().get();
    }

    /** Sets some of the fleet's settings, and leaves the others. */
    public void set(Map<String, String> settings) {
        Map<String, String> canonical = LayeredSettings.canonical(settings);
        editor().edit((plan, now) -> {
            Map<String, String> changed = new HashMap<>(plan.settings());
            changed.putAll(canonical);
            return new FleetPlan(changed, plan.campaigns());
        });
        timeline.record(Event.Kind.SETTINGS_CHANGED, source, "", "", canonical.toString());
    }

    public void unset(Collection<String> names) {
        editor().edit((plan, now) -> {
            Map<String, String> changed = new HashMap<>(plan.settings());
            names.stream().map(LayeredSettings::canonicalName).forEach(changed::remove);
            return new FleetPlan(changed, plan.campaigns());
        });
        timeline.record(Event.Kind.SETTINGS_CHANGED, source, "", "", "unset " + String.join(", ", names));
    }

    public List<Campaign> campaigns() {
        return link.node().fleetSettings().campaigns();
    }

    public void addCampaign(Campaign campaign) {
        campaign.keys().keySet().forEach(FleetStatus.read(link)::requireCache);
        link.node().fleetSettings().addCampaign(campaign);
        timeline.record(Event.Kind.CAMPAIGN_ADDED, source, "", "", campaign.name());
    }

    public void cancelCampaign(String name) {
        if (!link.node().fleetSettings().cancelCampaign(name)) {
            throw new OperatorError(Kind.NOT_FOUND, "There is no campaign " + Text.quote(name));
        }
        timeline.record(Event.Kind.CAMPAIGN_CANCELLED, source, "", "", name);
    }

    private PlanEditor editor() {
        return (PlanEditor) link.node().fleetSettings();
    }

    private void postMark(String cache, String key, long life) {
        FleetStatus.read(link).requireCache(cache);
        link.await(link.store()
                .board()
                .post(BoardWatcher.SECTION, List.of(HotPost.MARKED.draft(new EntryKey(cache, key), life)), true));
    }

    private long settleOf(String cache) {
        FleetStatus status = FleetStatus.read(link);
        status.requireCache(cache);
        return status.resolvedSettingsOf(cache).settle().toNanos();
    }
}
