package io.seawall.internal.fleet;

import io.seawall.admin.SafeText;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.Scheduler;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts the fleet's plan in force on this node, and starts and ends campaigns on time even with the store down. */
public final class PlanFollower implements Consumer<Section> {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private final Scheduler scheduler;
    private final Runnable onChange;

    private @Nullable String body;
    private FleetPlan plan = FleetPlan.EMPTY;
    private volatile Overrides overrides = Overrides.NONE;
    private boolean stopped;
    private Scheduler.@Nullable Timer timer;
    private volatile @Nullable String problem;

    /** Makes a follower that runs {@code onChange}, under no lock, when {@link #overrides} may give something new. */
    public PlanFollower(Scheduler scheduler, Runnable onChange) {
        this.scheduler = scheduler;
        this.onChange = onChange;
    }

    /** Returns what the plan asks of this node now. */
    public Overrides overrides() {
        return overrides;
    }

    /** Other changes than the plan's still show the store's time, by which campaigns start and end. */
    void apply(RegistryChanges changes) {
        if (changes.covers(FleetPlan.ITEM)) {
            accept(changes.section());
        } else {
            follow(StoreClock.of(changes.section()));
        }
    }

    @Override
    public void accept(Section section) {
        Item item = section.items().get(FleetPlan.ITEM);
        StoreClock clock = StoreClock.of(section);
        adopt(item == null ? null : item.body(), clock);
        follow(clock);
    }

    /** Returns why the stored plan was lost or cannot be read, until a new one is stored. */
    public @Nullable String problem() {
        return problem;
    }

    public synchronized void stop() {
        stopped = true;
        if (timer != null) {
            timer.cancel();
        }
    }

    /** Returns the last plan that could be read. */
    synchronized FleetPlan plan() {
        return plan;
    }

    private synchronized void adopt(@Nullable String json, StoreClock clock) {
        if (Objects.equals(json, body)) {
            return;
        }
        body = json;
        problem = null;
        if (json == null) {
            // Removing the last setting leaves an empty plan behind, so no plan at all means that it was lost.
            if (!plan.withoutEnded(clock.time()).equals(FleetPlan.EMPTY)) {
                reportProblem(
                        "The fleet's settings and campaigns have gone from the store, which may have been flushed or "
                                + "restarted. The application's own settings are in force; store them again");
            }
            plan = FleetPlan.EMPTY;
            return;
        }
        try {
            FleetPlan parsed = FleetPlan.parse(json);
            parsed.changeTimesAfter(clock.time());
            plan = parsed;
        } catch (RuntimeException damaged) {
            reportProblem(
                    "The fleet's settings in the store cannot be read, so the last good ones stay; store them again: "
                            + SafeText.quote(String.valueOf(damaged.getMessage())));
        }
    }

    private void follow(StoreClock clock) {
        advance(clock);
        onChange.run();
    }

    /** Works out the overrides of this moment, and sets the timer for their next change. */
    private synchronized void advance(StoreClock clock) {
        if (stopped) {
            return;
        }
        if (timer != null) {
            timer.cancel();
        }
        long nodeNow = scheduler.nanoTime();
        Instant now = clock.instantAt(nodeNow);
        List<Instant> later = plan.changeTimesAfter(now);
        timer = later.isEmpty()
                ? null
                : scheduler.schedule(
                        () -> scheduler.execute(() -> follow(clock)), clock.nodeTimeAt(later.get(0)) - nodeNow);
        overrides = plan.overridesAt(now);
    }

    private void reportProblem(String why) {
        problem = why;
        LOG.log(Level.WARNING, why);
    }
}
