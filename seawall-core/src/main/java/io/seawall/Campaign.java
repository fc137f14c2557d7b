package io.seawall;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * A planned sale. Its keys are pinned from {@link #PREHEAT_LEAD} before its start, its settings apply from its start,
 * and both end with it. Times are read on the store's clock.
 *
 * @param name unique in the fleet
 * @param keys each cache's keys, in their text form; spaces around a key, blank items and repeats are dropped
 * @param settings by the names that {@link Settings} lists; they override all other settings
 */
public record Campaign(
        String name, Instant start, Instant end, Map<String, List<String>> keys, Map<String, String> settings) {

    /** How long before its start a campaign's keys are preheated. */
    public static final Duration PREHEAT_LEAD = Duration.ofMinutes(5);

    public Campaign {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(start, "start");
        Objects.requireNonNull(end, "end");
        keys = keys.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, entry -> List.copyOf(entry.getValue())));
        settings = Map.copyOf(settings);
    }
}
