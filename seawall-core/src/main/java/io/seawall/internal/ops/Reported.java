package io.seawall.internal.ops;

import io.seawall.CacheStats;
import io.seawall.Health;
import io.seawall.internal.settings.SettingInForce;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The node, as this package sees it. */
public interface Reported {

    Set<String> cacheNames();

    CacheStats statsOf(String cache);

    List<SettingInForce> settingsOf(String cache);

    /** Returns an object that stays the same while the settings do. */
    Object settingsVersion();

    Health health();

    boolean canPreheat(String cache);

    /** Loads keys given as text, and returns why each that failed did. */
    CompletableFuture<Map<String, String>> preheat(String cache, List<String> keys);
}
