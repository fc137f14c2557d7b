package io.seawall.internal;

import io.seawall.CacheStats;
import io.seawall.Seawall;
import io.seawall.internal.settings.SettingInForce;
import io.seawall.spi.Scheduler;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What Seawall's other modules need to know of a node. Applications have no use for it. */
public interface NodeView {

    static NodeView of(Seawall seawall) {
        return ((Node) seawall).view();
    }

    Scheduler scheduler();

    /** Says where entries live, with no password. */
    String storeName();

    Set<String> cacheNames();

    Set<String> cacheNamesInSettings();

    /** Returns the caches that have {@code hot.keys} and no loader to load them with. */
    List<String> pinningWithoutLoader();

    /** Calls the listener with the name of each cache, now and whenever one is built; so perhaps more than once. */
    void forEachCache(Consumer<String> listener);

    CacheStats statsOf(String cache);

    List<SettingInForce> settingsOf(String cache);

    int hotKeyCount(String cache);

    /** Returns a future of the moment when every pinned key that has a loader has been tried once. */
    CompletableFuture<?> pinnedKeysTried();
}
