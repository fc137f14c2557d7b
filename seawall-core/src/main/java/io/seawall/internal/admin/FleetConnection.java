package io.seawall.internal.admin;

import io.seawall.Health;
import io.seawall.admin.AdminException;
import io.seawall.admin.AdminException.Kind;
import io.seawall.admin.FleetStatus;
import io.seawall.internal.fleet.RegistryWatcher;
import io.seawall.internal.key.KeyFormat;
import io.seawall.internal.node.Node;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.internal.report.NodeReport;
import io.seawall.internal.report.NodeReport.SettingsReport;
import io.seawall.internal.support.Futures;
import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry.Section;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Store;
import io.seawall.spi.StoreClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** A connection to a fleet's store. It is a node without caches, so it follows the fleet and is not listed in it. */
record FleetConnection(StoreClient store, Node node) {
    static FleetConnection open(Store store, String namespace) {
        StoreClient client = store.newClient();
        Map<String, String> settings = Map.of("namespace", namespace, "redis.timeout", "3s");
        return new FleetConnection(
                client,
                new NodeBuilder()
                        .withoutCaches()
                        .store(() -> client)
                        .settings(settings)
                        .build());
    }

    FleetStatus status() {
        return ReportedStatus.of(read(NodeReport.SECTION), read(SettingsReport.SECTION));
    }

    Section read(String section) {
        return await(store.registry().read(section));
    }

    /** Announces changes to the one section that nodes watch. */
    void write(String section, Update... updates) {
        await(store.registry().write(section, List.of(updates), section.equals(RegistryWatcher.SECTION)));
    }

    <T> T await(CompletableFuture<T> command) {
        try {
            return command.join();
        } catch (CompletionException failure) {
            throw new AdminException(
                    Kind.UNREACHABLE,
                    node.health().problems().stream()
                            .filter(problem -> problem.kind() == Health.Kind.STORE_UNREACHABLE)
                            .map(Health.Problem::detail)
                            .findFirst()
                            .orElse("Redis failed: " + Futures.unwrap(failure).getMessage()));
        }
    }

    /** Returns those of {@link #entriesNamedBy} that have a value, or all if none has. */
    List<EntryKey> entriesMeantBy(String cache, String typed) {
        List<EntryKey> all = entriesNamedBy(cache, typed);
        List<EntryKey> stored = all.stream()
                .filter(key -> all.size() > 1 && await(store().read(key)).value() != null)
                .toList();
        return stored.isEmpty() ? all : stored;
    }

    /** Returns every entry that a typed key may name, as only nodes know the type of a cache's keys. */
    List<EntryKey> entriesNamedBy(String cache, String typed) {
        return KeyFormat.readingsOf(typed).stream()
                .map(text -> new EntryKey(cache, text))
                .toList();
    }
}
