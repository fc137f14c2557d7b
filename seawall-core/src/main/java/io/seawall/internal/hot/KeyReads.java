package io.seawall.internal.hot;

import io.seawall.CacheSettings;
import io.seawall.spi.EntryKey;
import io.seawall.spi.ReadCounts;

/** Some reads of one key, with the settings that decide whether it is hot. */
record KeyReads(EntryKey key, long count, CacheSettings.Hot settings) {

    long window() {
        return settings.window().toNanos();
    }

    ReadCounts.Count toCount() {
        return new ReadCounts.Count(key, count, window());
    }
}
