package io.seawall;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The progress of a preheat.
 *
 * @param total the distinct keys that it was given
 * @param done the keys that it has finished, including those that failed
 * @param failures the keys that are not in the store or whose reload failed, each with the cause
 */
public record PreheatReport<K>(int total, int done, Map<K, Throwable> failures) {
    public PreheatReport {
        failures = Collections.unmodifiableMap(new LinkedHashMap<>(failures));
    }
}
