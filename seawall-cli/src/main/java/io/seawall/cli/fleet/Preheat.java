package io.seawall.cli.fleet;

import io.seawall.PreheatReport;
import io.seawall.SeawallException;
import io.seawall.admin.SafeText;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.report.Json;
import io.seawall.internal.report.PreheatJob;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A list of keys that the nodes are loading. Closing it withdraws what they have not begun. */
public final class Preheat implements AutoCloseable {
    private static final int MAX_KEYS = 1_000_000;

    /** The job lapses this soon after its operator has gone. */
    private static final Duration JOB_LIFE = Duration.ofSeconds(30);

    private final FleetLink link;
    private final List<String> keys;
    private final PreheatJob job;
    private long renewAt;

    private Preheat(FleetLink link, String cache, List<String> keys) {
        this.link = link;
        this.keys = keys;
        this.job = new PreheatJob(
                UUID.randomUUID().toString(),
                cache,
                (keys.size() + PreheatJob.KEYS_PER_PART - 1) / PreheatJob.KEYS_PER_PART);
    }

    static Preheat start(FleetLink link, String cache, List<String> keys) {
        FleetStatus status = FleetStatus.read(link);
        status.requireCache(cache);
        if (keys.size() > MAX_KEYS) {
            throw new OperatorError(
                    OperatorError.Kind.BAD_INPUT, "A list holds " + MAX_KEYS + " keys at most; split it");
        }
        if (status.nodes().stream()
                .map(node -> node.caches().get(cache))
                .noneMatch(own -> own != null && own.canPreheat())) {
            throw new OperatorError(
                    OperatorError.Kind.BAD_INPUT,
                    "No node has a loader for cache " + SafeText.quote(cache)
                            + "; build it with one, or add a Preheat bean");
        }
        Preheat preheat = new Preheat(link, cache, keys);
        for (int part = 0; part < preheat.job.parts(); part++) {
            String body = Json.write(new PreheatJob.Keys(preheat.keysOf(part)));
            preheat.post(
                    preheat.job.keysSection(part),
                    new Update(PreheatJob.KEYS_POST, body, PreheatJob.LIFE.toNanos()),
                    false);
        }
        preheat.renew();
        return preheat;
    }

    /** Returns how far the nodes have come. Call it every few seconds at least, or the job lapses. */
    public PreheatReport<String> progress() {
        if (link.nanoTime() >= renewAt) {
            renew();
        }
        Section page = link.read(job.progressSection());
        Map<String, Throwable> failures = new LinkedHashMap<>();
        int done = 0;
        for (int part = 0; part < job.parts(); part++) {
            Item post = page.items().get(PreheatJob.resultPost(part));
            if (post != null) {
                done += keysOf(part).size();
                Json.read(post.body(), PreheatJob.Result.class)
                        .ifPresent(result ->
                                result.failures().forEach((key, why) -> failures.put(key, new SeawallException(why))));
            }
        }
        return new PreheatReport<>(keys.size(), done, failures);
    }

    @Override
    public void close() {
        post(RegistryWatcher.SECTION, new Update(job.post(), "", 0), true);
        for (int part = 0; part < job.parts(); part++) {
            post(job.keysSection(part), new Update(PreheatJob.KEYS_POST, "", 0), false);
        }
    }

    private void renew() {
        renewAt = link.nanoTime() + JOB_LIFE.toNanos() / 3;
        post(RegistryWatcher.SECTION, new Update(job.post(), Json.write(job), JOB_LIFE.toNanos()), true);
    }

    private List<String> keysOf(int part) {
        int from = part * PreheatJob.KEYS_PER_PART;
        return keys.subList(from, Math.min(from + PreheatJob.KEYS_PER_PART, keys.size()));
    }

    private void post(String section, Update update, boolean announce) {
        link.await(link.store().registry().write(section, List.of(update), announce));
    }
}
