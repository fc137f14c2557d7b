package io.seawall.internal.report;

import io.seawall.internal.fleet.RegistryChanges;
import io.seawall.internal.fleet.RegistryJson;
import io.seawall.internal.fleet.StoreClock;
import io.seawall.internal.support.Environment;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Takes this node's share of the {@link PreheatJob}s in the fleet registry, one part at a time. */
public final class PreheatWorker {
    /** After this another node takes the part over. If this one is only slow, leases keep the loads single. */
    private static final long CLAIM_LIFE = Duration.ofSeconds(20).toNanos();

    private static final long PAUSE = Duration.ofSeconds(1).toNanos();

    private final ReportedNode node;
    private final FleetRegistry registry;
    private final Environment environment;
    private final AtomicBoolean working = new AtomicBoolean();
    private final Map<String, LiveJob> jobs = new ConcurrentHashMap<>();

    private record LiveJob(PreheatJob job, long until) {}

    public PreheatWorker(ReportedNode node, FleetRegistry registry, Environment environment) {
        this.node = node;
        this.registry = registry;
        this.environment = environment;
    }

    public void follow(RegistryChanges changes) {
        StoreClock clock = StoreClock.of(changes.section());
        jobs.entrySet().removeIf(job -> changes.covers(job.getKey()) || job.getValue().until <= clock.nodeTime());
        changes.section().items().forEach((name, item) -> {
            if (name.startsWith(PreheatJob.ITEM_PREFIX)) {
                RegistryJson.read(item, PreheatJob.class)
                        .ifPresent(job -> jobs.put(name, new LiveJob(job, clock.nodeTimeAt(item.until()))));
            }
        });
        work();
    }

    public void stop() {
        jobs.clear();
    }

    private void work() {
        long now = environment.scheduler().nanoTime();
        List<PreheatJob> mine = jobs.values().stream()
                .filter(live -> now < live.until && node.canPreheat(live.job.cache()))
                .map(LiveJob::job)
                .toList();
        if (mine.isEmpty() || !working.compareAndSet(false, true)) {
            return;
        }
        PreheatJob job = mine.get(environment.random().nextInt(mine.size()));
        registry.read(job.progressSection())
                .thenCompose(progress -> takePart(job, progress))
                .whenComplete((tookOne, failure) -> environment
                        .scheduler()
                        .schedule(
                                () -> {
                                    working.set(false);
                                    work();
                                },
                                failure == null && tookOne ? 0 : PAUSE));
    }

    private CompletableFuture<Boolean> takePart(PreheatJob job, Section progress) {
        int[] open = IntStream.range(0, Math.min(job.parts(), FleetRegistry.MAX_ITEMS))
                .filter(part -> !progress.items().containsKey(PreheatJob.resultItem(part))
                        && !progress.items().containsKey(PreheatJob.claimItem(part)))
                .toArray();
        if (open.length == 0) {
            return CompletableFuture.completedFuture(false);
        }
        // A claim is advice, not a lock: parts are drawn at random, and one taken twice still loads each key once.
        int part = open[environment.random().nextInt(open.length)];
        return writeProgress(job, new Update(PreheatJob.claimItem(part), "", CLAIM_LIFE))
                .thenCompose(claimed -> registry.read(job.keysSection(part)))
                .thenComposeAsync(section -> node.preheat(job.cache(), keysIn(section)), environment.scheduler())
                .thenCompose(failures -> writeProgress(
                        job,
                        new Update(
                                PreheatJob.resultItem(part),
                                RegistryJson.write(new PreheatJob.Result(failures)),
                                PreheatJob.LIFE.toNanos())))
                .thenApply(written -> true);
    }

    private static List<String> keysIn(Section section) {
        return RegistryJson.read(section.items().get(PreheatJob.KEYS_ITEM), PreheatJob.Keys.class)
                .orElseThrow()
                .keys();
    }

    private CompletableFuture<Void> writeProgress(PreheatJob job, Update update) {
        return registry.write(job.progressSection(), List.of(update), false);
    }
}
