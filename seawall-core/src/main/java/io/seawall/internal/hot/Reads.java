package io.seawall.internal.hot;

import io.seawall.CacheSettings;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Tally;

/** Some reads of one key, with the settings that judge them. */
record Reads(EntryKey key, long count, CacheSettings.Hot settings) {

    long window() {
        return settings.window().toNanos();
    }

    Tally.Count toCount() {
        return new Tally.Count(key, count, window());
    }
}
