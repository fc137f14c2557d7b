package io.seawall.internal.report;

import io.seawall.internal.fleet.StoreClock;
import io.seawall.internal.support.Environment;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Takes this node's share of the {@link PreheatJob}s on the board, one part at a time. */
public final class PreheatWorker {
    /** After this another node takes the part over. If this one is only slow, leases keep the loads single. */
    private static final long CLAIM_LIFE = Duration.ofSeconds(20).toNanos();

    private static final long PAUSE = Duration.ofSeconds(1).toNanos();

    private final ReportedNode node;
    private final FleetRegistry board;
    private final Environment environment;
    private final AtomicBoolean working = new AtomicBoolean();
    private volatile List<Posted> jobs = List.of();

    private record Posted(PreheatJob job, long until) {}

    public PreheatWorker(ReportedNode node, FleetRegistry board, Environment environment) {
        this.node = node;
        this.board = board;
        this.environment = environment;
    }

    public void follow(Section page) {
        StoreClock clock = StoreClock.of(page);
        jobs = page.items().entrySet().stream()
                .filter(post -> post.getKey().startsWith(PreheatJob.POST_PREFIX))
                .map(Map.Entry::getValue)
                .flatMap(post -> Json.read(post.body(), PreheatJob.class).stream()
                        .map(job -> new Posted(job, clock.nodeTimeAt(post.until()))))
                .toList();
        work();
    }

    public void stop() {
        jobs = List.of();
    }

    private void work() {
        long now = environment.scheduler().nanoTime();
        List<PreheatJob> mine = jobs.stream()
                .filter(posted -> now < posted.until && node.canPreheat(posted.job.cache()))
                .map(Posted::job)
                .toList();
        if (mine.isEmpty() || !working.compareAndSet(false, true)) {
            return;
        }
        PreheatJob job = mine.get(environment.random().nextInt(mine.size()));
        board.read(job.progressSection())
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
                .filter(part -> !progress.items().containsKey(PreheatJob.resultPost(part))
                        && !progress.items().containsKey(PreheatJob.claimPost(part)))
                .toArray();
        if (open.length == 0) {
            return CompletableFuture.completedFuture(false);
        }
        // A claim is advice, not a lock: parts are drawn at random, and one taken twice still loads each key once.
        int part = open[environment.random().nextInt(open.length)];
        return post(job, new Update(PreheatJob.claimPost(part), "", CLAIM_LIFE))
                .thenCompose(claimed -> board.read(job.keysSection(part)))
                .thenComposeAsync(page -> node.preheat(job.cache(), keysOn(page)), environment.scheduler())
                .thenCompose(failures -> post(
                        job,
                        new Update(
                                PreheatJob.resultPost(part),
                                Json.write(new PreheatJob.Result(failures)),
                                PreheatJob.LIFE.toNanos())))
                .thenApply(posted -> true);
    }

    private static List<String> keysOn(Section page) {
        return Optional.ofNullable(page.items().get(PreheatJob.KEYS_POST))
                .map(Item::body)
                .flatMap(body -> Json.read(body, PreheatJob.Keys.class))
                .orElseThrow()
                .keys();
    }

    private CompletableFuture<Void> post(PreheatJob job, Update update) {
        return board.write(job.progressSection(), List.of(update), false);
    }
}
