package io.seawall.internal.fleet;

import io.seawall.Campaign;
import io.seawall.FleetSettings;
import io.seawall.SeawallException;
import io.seawall.SettingsException;
import io.seawall.admin.SafeText;
import io.seawall.internal.settings.SettingsText;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Lifetime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes the fleet's plan, by compare-and-set so that two editors never undo each other.
 *
 * @param check throws {@link SettingsException} for overrides that a node would refuse
 */
public record PlanEditor(RegistryWatcher watcher, PlanFollower follower, Consumer<Overrides> check)
        implements FleetSettings {
    private static final int MAX_ATTEMPTS = 20;
    private static final int MAX_CAMPAIGNS = 100;
    private static final int MAX_CAMPAIGN_KEYS = 10_000;
    private static final int MAX_NAME_LENGTH = 200;
    private static final Duration FARTHEST = Duration.ofDays(3650);

    @Override
    public Map<String, String> get() {
        return planIn(read()).settings();
    }

    @Override
    public void replace(Map<String, ?> settings) {
        Map<String, String> canonical = SettingsText.canonical(settings);
        change(old -> canonical);
    }

    /** Replaces the fleet's settings with what the function, which may be called again, makes of them. */
    public void change(UnaryOperator<Map<String, String>> change) {
        edit((plan, now) -> checked(new FleetPlan(change.apply(plan.settings()), plan.campaigns()), now));
    }

    @Override
    public List<Campaign> campaigns() {
        return planIn(read()).campaigns();
    }

    @Override
    public void addCampaign(Campaign campaign) {
        Campaign canonical = new Campaign(
                campaign.name().strip(),
                campaign.start(),
                campaign.end(),
                tidy(campaign.keys()),
                SettingsText.canonical(campaign.settings()));
        edit((plan, now) -> {
            FleetPlan changed = plan.with(canonical);
            String problem = problemOf(canonical, now, changed.campaigns().size());
            if (problem != null) {
                throw new SettingsException("Campaign " + SafeText.quote(campaign.name()) + " is refused: " + problem);
            }
            check.accept(new Overrides(Map.of(), List.of(), List.of(canonical.keys())));
            return checked(changed, now);
        });
    }

    @Override
    public boolean cancelCampaign(String name) {
        FleetPlan before = edit((plan, now) -> plan.without(name.strip()));
        return !before.equals(before.without(name.strip()));
    }

    /** Stores what the function makes of the stored plan at the store's time, and returns the plan that it replaced. */
    private FleetPlan edit(BiFunction<FleetPlan, Instant, FleetPlan> change) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Section section = read();
            FleetPlan before = planIn(section);
            FleetPlan after = change.apply(before, section.time());
            Item stored = section.items().get(FleetPlan.ITEM);
            Update update = new Update(FleetPlan.ITEM, RegistryJson.write(after), Lifetime.FOREVER);
            if (RegistryWatcher.await(
                    watcher.registry()
                            .compareAndSet(RegistryWatcher.SECTION, update, stored == null ? null : stored.body()),
                    "store the fleet's settings")) {
                RegistryWatcher.await(watcher.refreshAtOnce(), "read back the fleet's settings, which are stored");
                return before;
            }
        }
        throw new SeawallException("Others kept changing the fleet's settings at the same time; try again");
    }

    /** Checks the settings of now and of each change. Stored keys are not checked: a bad one would block all edits. */
    private FleetPlan checked(FleetPlan plan, Instant now) {
        Stream.concat(Stream.of(now), plan.changeTimesAfter(now).stream())
                .map(plan::overridesAt)
                .map(overrides -> new Overrides(overrides.fleet(), overrides.campaigns(), List.of()))
                .distinct()
                .forEach(check);
        return plan;
    }

    private static Map<String, List<String>> tidy(Map<String, List<String>> typed) {
        Map<String, List<String>> keys = new TreeMap<>();
        typed.forEach((cache, texts) -> keys.merge(
                tidy(cache),
                texts,
                (some, more) -> Stream.concat(some.stream(), more.stream()).toList()));
        keys.replaceAll((cache, texts) -> texts.stream()
                .map(PlanEditor::tidy)
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList());
        return keys;
    }

    /** A list read from a file may start with a byte order mark. */
    private static String tidy(String typed) {
        return (typed.startsWith("\uFEFF") ? typed.substring(1) : typed).strip();
    }

    private Section read() {
        return RegistryWatcher.await(
                watcher.refreshAtOnce()
                        .thenCompose(done -> watcher.registry().read(RegistryWatcher.SECTION, Set.of(FleetPlan.ITEM))),
                "read the fleet's settings");
    }

    private FleetPlan planIn(Section section) {
        Item item = section.items().get(FleetPlan.ITEM);
        try {
            return item == null ? FleetPlan.EMPTY : FleetPlan.parse(item.body()).withoutEnded(section.time());
        } catch (RuntimeException damaged) {
            // The follower has logged it. An edit fixes it, and must not drop what the nodes still follow.
            return follower.plan().withoutEnded(section.time());
        }
    }

    private static @Nullable String problemOf(Campaign campaign, Instant now, int campaigns) {
        if (campaign.name().isEmpty() || campaign.name().length() > MAX_NAME_LENGTH) {
            return "give it a name of 1 to " + MAX_NAME_LENGTH + " characters";
        }
        if (!campaign.end().isAfter(campaign.start())) {
            return "its end, " + campaign.end() + ", must come after its start, " + campaign.start();
        }
        if (!campaign.end().isAfter(now)) {
            return "it ended at " + campaign.end() + ", and the store's time is " + now + "; check the time zone";
        }
        if (campaign.start().isBefore(now.minus(FARTHEST)) || campaign.end().isAfter(now.plus(FARTHEST))) {
            return "its start and end must be within ten years of now";
        }
        if (campaign.keys().containsKey("")) {
            return "name the cache of each list of keys";
        }
        if (campaign.keys().values().stream().mapToInt(List::size).sum() > MAX_CAMPAIGN_KEYS) {
            return "it may pin " + MAX_CAMPAIGN_KEYS + " keys at most; preheat the rest instead";
        }
        return campaigns > MAX_CAMPAIGNS ? "a fleet holds " + MAX_CAMPAIGNS + " campaigns at most; cancel one" : null;
    }
}
