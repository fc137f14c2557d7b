package io.seawall;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How far a preheat has come.
 *
 * @param total the distinct keys that it was given
 * @param done those that it has dealt with, failed ones included
 * @param failures the keys that are not in the store or whose reload failed, each with the cause
 */
public record PreheatReport<K>(int total, int done, Map<K, Throwable> failures) {
    public PreheatReport {
        failures = Collections.unmodifiableMap(new LinkedHashMap<>(failures));
    }
}
