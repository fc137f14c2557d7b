package io.seawall.internal.admin;

import io.seawall.PreheatReport;
import io.seawall.SeawallException;
import io.seawall.admin.AdminException;
import io.seawall.admin.FleetOperator;
import io.seawall.admin.FleetStatus;
import io.seawall.admin.SafeText;
import io.seawall.internal.fleet.RegistryJson;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.report.PreheatJob;
import io.seawall.spi.FleetRegistry.Item;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The operator's side of a {@link PreheatJob}: it publishes the keys, keeps the job alive, and reads the results. */
final class RunningPreheat implements FleetOperator.Preheat {
    private static final int MAX_KEYS = 1_000_000;

    /** The job expires this soon after its operator has gone. */
    private static final Duration JOB_LIFE = Duration.ofSeconds(30);

    private final FleetConnection fleet;
    private final List<String> keys;
    private final PreheatJob job;
    private long renewAt;

    private RunningPreheat(FleetConnection fleet, String cache, List<String> keys) {
        this.fleet = fleet;
        this.keys = keys;
        this.job = new PreheatJob(
                UUID.randomUUID().toString(),
                cache,
                (keys.size() + PreheatJob.KEYS_PER_PART - 1) / PreheatJob.KEYS_PER_PART);
    }

    static RunningPreheat start(FleetConnection fleet, String cache, List<String> keys) {
        FleetStatus status = fleet.status();
        status.requireCache(cache);
        if (keys.size() > MAX_KEYS) {
            throw new AdminException(
                    AdminException.Kind.BAD_INPUT, "A list holds " + MAX_KEYS + " keys at most; split it");
        }
        if (status.nodes().stream()
                .map(node -> node.caches().get(cache))
                .noneMatch(own -> own != null && own.canPreheat())) {
            throw new AdminException(
                    AdminException.Kind.BAD_INPUT,
                    "No node has a loader for cache " + SafeText.quote(cache)
                            + "; build it with one, or add a Preheat bean. A Spring application logs why at start-up, with logging.level.io.seawall=debug");
        }
        RunningPreheat preheat = new RunningPreheat(fleet, cache, keys);
        for (int part = 0; part < preheat.job.parts(); part++) {
            String body = RegistryJson.write(new PreheatJob.Keys(preheat.keysOf(part)));
            fleet.write(
                    preheat.job.keysSection(part), new Update(PreheatJob.KEYS_ITEM, body, PreheatJob.LIFE.toNanos()));
        }
        preheat.renew();
        return preheat;
    }

    @Override
    public PreheatReport<String> progress() {
        if (fleet.node().nanoTime() >= renewAt) {
            renew();
        }
        Section section = fleet.read(job.progressSection());
        Map<String, Throwable> failures = new LinkedHashMap<>();
        int done = 0;
        for (int part = 0; part < job.parts(); part++) {
            Item item = section.items().get(PreheatJob.resultItem(part));
            if (item != null) {
                done += keysOf(part).size();
                RegistryJson.read(item, PreheatJob.Result.class)
                        .ifPresent(result ->
                                result.failures().forEach((key, why) -> failures.put(key, new SeawallException(why))));
            }
        }
        return new PreheatReport<>(keys.size(), done, failures);
    }

    @Override
    public void close() {
        fleet.write(RegistryWatcher.SECTION, new Update(job.item(), "", 0));
        for (int part = 0; part < job.parts(); part++) {
            fleet.write(job.keysSection(part), new Update(PreheatJob.KEYS_ITEM, "", 0));
        }
    }

    private void renew() {
        renewAt = fleet.node().nanoTime() + JOB_LIFE.toNanos() / 3;
        fleet.write(RegistryWatcher.SECTION, new Update(job.item(), RegistryJson.write(job), JOB_LIFE.toNanos()));
    }

    private List<String> keysOf(int part) {
        int from = part * PreheatJob.KEYS_PER_PART;
        return keys.subList(from, Math.min(from + PreheatJob.KEYS_PER_PART, keys.size()));
    }
}
