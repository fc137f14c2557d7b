package io.seawall.internal.fleet;

import io.seawall.SettingsException;
import io.seawall.internal.support.Text;
import io.seawall.spi.Board.Page;
import io.seawall.spi.Board.Post;
import io.seawall.spi.Scheduler;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts the fleet's plan in force on this node, and starts and ends campaigns on time even with the store down. */
public final class PlanFollower implements Consumer<Page> {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private final Scheduler scheduler;
    private final Consumer<Overrides> node;

    private @Nullable String body;
    private FleetPlan plan = FleetPlan.EMPTY;
    private Overrides applied = Overrides.NONE;
    private Scheduler.@Nullable Timer timer;

    /** Makes a follower for a node that applies overrides whole, or throws {@link SettingsException}. */
    public PlanFollower(Scheduler scheduler, Consumer<Overrides> node) {
        this.scheduler = scheduler;
        this.node = node;
    }

    @Override
    public synchronized void accept(Page page) {
        Post post = page.posts().get(FleetPlan.POST);
        String latest = post == null ? null : post.body();
        StoreClock clock = StoreClock.of(page);
        if (!Objects.equals(latest, body)) {
            body = latest;
            adopt(latest, clock);
        }
        follow(clock);
    }

    private void adopt(@Nullable String json, StoreClock clock) {
        if (json == null) {
            // Removing the last setting leaves an empty plan behind, so no plan at all means that it was lost.
            if (!plan.withoutEnded(clock.time()).equals(FleetPlan.EMPTY)) {
                LOG.log(
                        Level.WARNING,
                        "The fleet's settings and campaigns have gone from the store, which may have been flushed or "
                                + "restarted. The application's own settings are in force; store them again");
            }
            plan = FleetPlan.EMPTY;
            return;
        }
        try {
            FleetPlan parsed = FleetPlan.parse(json);
            parsed.turningPointsAfter(clock.time());
            plan = parsed;
        } catch (RuntimeException damaged) {
            LOG.log(
                    Level.WARNING,
                    "The fleet's settings in the store cannot be read, so the last good ones stay; store them again: "
                            + Text.quote(String.valueOf(damaged.getMessage())));
        }
    }

    private synchronized void follow(StoreClock clock) {
        long nodeNow = scheduler.nanoTime();
        Instant now = clock.instantAt(nodeNow);
        apply(plan.overridesAt(now));
        if (timer != null) {
            timer.cancel();
        }
        List<Instant> later = plan.turningPointsAfter(now);
        timer = later.isEmpty()
                ? null
                : scheduler.schedule(() -> follow(clock), clock.nodeTimeAt(later.get(0)) - nodeNow);
    }

    private void apply(Overrides wanted) {
        if (wanted.equals(applied)) {
            return;
        }
        applied = wanted;
        try {
            node.accept(wanted);
        } catch (SettingsException refusal) {
            LOG.log(
                    Level.WARNING,
                    "This node refuses the fleet's settings, and keeps its last good ones. " + refusal.getMessage());
        }
    }
}
