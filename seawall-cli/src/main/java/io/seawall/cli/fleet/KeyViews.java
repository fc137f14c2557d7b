package io.seawall.cli.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.CacheSettings;
import io.seawall.HotKey;
import io.seawall.Strategy;
import io.seawall.admin.SettingInForce;
import io.seawall.internal.fleet.FleetPlan;
import io.seawall.internal.fleet.Overrides;
import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Payload;
import io.seawall.spi.Replicas;
import io.seawall.spi.StoredValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows keys. Pins are known only to nodes, so they are added here from the settings that nodes publish. */
public final class KeyViews {
    private final FleetLink link;

    public KeyViews(FleetLink link) {
        this.link = link;
    }

    /** Returns the hot keys and then the busiest others, of one cache or of all. */
    public List<HotKey> top(FleetStatus status, @Nullable String cache, int limit) {
        Set<EntryKey> pinned = pinned(status);
        List<HotKey> keys = new ArrayList<>();
        for (HotKey key : link.node().hotKeys(Integer.MAX_VALUE)) {
            keys.add(
                    pinned.remove(new EntryKey(key.cache(), key.key()))
                            ? new HotKey(
                                    key.cache(), key.key(), key.readsPerSecond(), HotKey.Reason.PINNED, key.since())
                            : key);
        }
        pinned.forEach(key -> keys.add(new HotKey(key.cache(), key.text(), 0, HotKey.Reason.PINNED, null)));
        return keys.stream()
                .filter(key -> cache == null || key.cache().equals(cache))
                .sorted(Comparator.comparing(HotKey::isHot)
                        .thenComparingDouble(HotKey::readsPerSecond)
                        .reversed()
                        .thenComparing(HotKey::key))
                .limit(limit)
                .toList();
    }

    public KeyDetail inspect(FleetStatus status, String cache, String text, boolean withValue) {
        status.requireSettingsOf(cache);
        EntryKey key = new EntryKey(cache, text);
        HotKey heat = top(status, cache, Integer.MAX_VALUE).stream()
                .filter(each -> each.key().equals(text))
                .findFirst()
                .orElse(new HotKey(cache, text, 0, HotKey.Reason.NOT_HOT, null));
        CacheSettings rules = status.resolvedSettingsOf(cache);
        boolean auto = rules.strategy() == Strategy.AUTO;
        String decidingName = auto && heat.isHot() ? "hot.strategy" : "strategy";
        List<SettingInForce> settings = status.settingsOf(cache);
        int replicas = heat.isHot() ? rules.hot().replicas() : 0;

        StoredEntry entry = stored(key, withValue);
        return new KeyDetail(
                heat,
                entry.state(),
                entry.age(),
                entry.timeLeft(),
                entry.lease(),
                entry.leaseLeft(),
                replicas,
                filledReplicas(key, replicas),
                heat.isHot() ? rules.hot().strategy() : auto ? Strategy.MUTEX : rules.strategy(),
                settings.stream()
                        .filter(each -> each.name().equals(decidingName))
                        .findFirst()
                        .orElseThrow(),
                settings,
                entry.value());
    }

    /** Returns what Redis itself holds of a key, for which no node need be running. */
    public StoredEntry stored(EntryKey key, boolean withValue) {
        Entry entry = link.await(link.store().read(key));
        StoredValue value = entry.value();
        Payload payload = value == null ? null : value.payload();
        long now = link.nanoTime();
        return new StoredEntry(
                stateOf(entry, now),
                value == null ? null : Duration.ofNanos(now - value.storedAt()),
                value == null || entry.currentValue() == null ? null : Duration.ofNanos(value.freshUntil() - now),
                entry.lease().state(),
                entry.lease().state() == Lease.State.FREE
                        ? null
                        : Duration.ofNanos(entry.lease().until() - now),
                withValue && payload != null ? new String(payload.bytes(), UTF_8) : null);
    }

    private Set<EntryKey> pinned(FleetStatus status) {
        Overrides overrides =
                new FleetPlan(Map.of(), link.node().fleetSettings().campaigns()).overridesAt(status.time());
        Set<EntryKey> pinned = new HashSet<>();
        for (String cache : status.caches()) {
            status.resolvedSettingsOf(cache).hot().keys().forEach(text -> pinned.add(new EntryKey(cache, text)));
            overrides.pinsOf(cache).forEach(text -> pinned.add(new EntryKey(cache, text)));
        }
        return pinned;
    }

    private int filledReplicas(EntryKey key, int wanted) {
        Replicas replicas = link.store().replicas();
        return (int) IntStream.range(0, replicas.usable(wanted))
                .filter(index -> link.await(replicas.read(key, index).thenApply(replica -> replica != null)))
                .count();
    }

    private static KeyDetail.State stateOf(Entry entry, long now) {
        StoredValue current = entry.currentValue();
        if (current == null || current.payload() == null) {
            return entry.gen() == 0 ? KeyDetail.State.ABSENT : KeyDetail.State.INVALIDATED;
        }
        if (current.payload().isDamaged()) {
            return KeyDetail.State.DAMAGED;
        }
        if (now >= current.freshUntil()) {
            return KeyDetail.State.STALE;
        }
        return current.payload().isNull() ? KeyDetail.State.NONE : KeyDetail.State.FRESH;
    }
}
