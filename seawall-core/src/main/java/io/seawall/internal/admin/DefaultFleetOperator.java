package io.seawall.internal.admin;

import io.seawall.Campaign;
import io.seawall.admin.AdminException;
import io.seawall.admin.AdminException.Kind;
import io.seawall.admin.FleetEvent;
import io.seawall.admin.FleetOperator;
import io.seawall.admin.FleetStatus;
import io.seawall.admin.SafeText;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.hot.HotItem;
import io.seawall.internal.hot.HotKeys;
import io.seawall.internal.key.Tags;
import io.seawall.internal.settings.SettingsText;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Group;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Checks each change against the running fleet, makes it, and records it on the timeline. */
record DefaultFleetOperator(FleetConnection fleet, String source, Consumer<String> warnings) implements FleetOperator {
    @Override
    public void mark(String cache, String key, Duration duration) {
        if (duration.isZero() || duration.isNegative() || duration.compareTo(HotKeys.LONGEST_MARK) > 0) {
            throw new AdminException(Kind.BAD_INPUT, "A mark needs a time to last, such as 30m, and ten years at most");
        }
        fleet.status().requireCache(cache);
        fleet.entriesMeantBy(cache, key).forEach(entry -> writeMark(entry, duration.toNanos()));
        record(FleetEvent.Kind.MARKED, cache, key, duration.toString());
    }

    @Override
    public void unmark(String cache, String key) {
        fleet.status().requireCache(cache);
        fleet.entriesNamedBy(cache, key).forEach(entry -> writeMark(entry, 0));
        record(FleetEvent.Kind.UNMARKED, cache, key, "");
    }

    @Override
    public void invalidate(String cache, String key) {
        long settle = settleOf(cache);
        fleet.entriesNamedBy(cache, key)
                .forEach(entry -> fleet.await(fleet.store().invalidate(entry, settle)));
        record(FleetEvent.Kind.INVALIDATED, cache, key, "");
    }

    @Override
    public void invalidateTag(String tag) {
        if (tag.isBlank()) {
            throw new AdminException(Kind.BAD_INPUT, "A tag cannot be blank. Give a text such as product:42");
        }
        fleet.await(fleet.store().invalidate(Tags.groupOf(tag), 0));
        // A kind of its own would make the released console leave the event out.
        record(FleetEvent.Kind.INVALIDATED, "", tag, "tag");
    }

    @Override
    public void clear(String cache) {
        fleet.await(fleet.store().invalidate(Group.ofCache(cache), settleOf(cache)));
        record(FleetEvent.Kind.CLEARED, cache, "", "");
    }

    @Override
    public Preheat preheat(String cache, List<String> keys) {
        Preheat preheat = RunningPreheat.start(fleet, cache, List.copyOf(keys));
        record(FleetEvent.Kind.PREHEATED, cache, "", Integer.toString(keys.size()));
        return preheat;
    }

    @Override
    public void set(Map<String, String> settings) {
        Map<String, String> canonical = SettingsText.canonical(settings);
        requireCachesIn(canonical.keySet());
        fleet.node().fleetSettings().change(old -> {
            Map<String, String> changed = new HashMap<>(old);
            changed.putAll(canonical);
            return changed;
        });
        record(FleetEvent.Kind.SETTINGS_CHANGED, "", "", canonical.toString());
    }

    @Override
    public void unset(Collection<String> typed) {
        List<String> names = typed.stream().map(SettingsText::canonicalName).toList();
        fleet.node().fleetSettings().change(old -> {
            for (String name : names) {
                if (!old.containsKey(name)) {
                    requireCachesIn(List.of(name));
                    throw new AdminException(
                            Kind.NOT_FOUND,
                            SafeText.quote(name) + " is not set for the fleet, so nothing was changed. Set: "
                                    + listed(old.keySet()));
                }
            }
            Map<String, String> changed = new HashMap<>(old);
            names.forEach(changed::remove);
            return changed;
        });
        record(FleetEvent.Kind.SETTINGS_CHANGED, "", "", "unset " + String.join(", ", names));
    }

    @Override
    public void addCampaign(Campaign campaign) {
        campaign.keys().keySet().forEach(fleet.status()::requireCache);
        requireCachesIn(SettingsText.canonical(campaign.settings()).keySet());
        fleet.node().fleetSettings().addCampaign(campaign);
        record(FleetEvent.Kind.CAMPAIGN_ADDED, "", "", campaign.name());
    }

    @Override
    public void cancelCampaign(String name) {
        if (!fleet.node().fleetSettings().cancelCampaign(name)) {
            throw new AdminException(
                    Kind.NOT_FOUND,
                    "There is no campaign " + SafeText.quote(name) + ". Campaigns: "
                            + listed(fleet.node().fleetSettings().campaigns().stream()
                                    .map(Campaign::name)
                                    .toList()));
        }
        record(FleetEvent.Kind.CAMPAIGN_CANCELLED, "", "", name);
    }

    private void requireCachesIn(Collection<String> settingNames) {
        FleetStatus status = fleet.status();
        for (String name : settingNames) {
            String cache = SettingsText.cacheIn(name);
            // Settings find their cache in any letter case.
            if (cache != null && status.caches().stream().noneMatch(cache::equalsIgnoreCase)) {
                status.requireCache(cache);
            }
        }
    }

    private void record(FleetEvent.Kind kind, String cache, String key, String detail) {
        try {
            new Timeline(fleet).record(kind, source, cache, key, detail);
        } catch (AdminException failure) {
            warnings.accept("The change was made, but is not on the timeline. " + failure.getMessage());
        }
    }

    private static String listed(Collection<String> names) {
        return names.isEmpty()
                ? "none"
                : names.stream().sorted().map(SafeText::quote).collect(Collectors.joining(", "));
    }

    private void writeMark(EntryKey key, long life) {
        fleet.write(RegistryWatcher.SECTION, HotItem.marking(key, life).toArray(FleetRegistry.Update[]::new));
    }

    private long settleOf(String cache) {
        return fleet.status().resolvedSettingsOf(cache).settle().toNanos();
    }
}
