package io.seawall.testing.fleet;

import static io.seawall.testing.fixture.Patience.await;

import io.seawall.SeawallCache;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.Fleet;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A fleet without local copies in front of one hot row, so that each read is a command. */
abstract class HotScene extends FleetScene {
    private static final Pattern READS = Pattern.compile("(?m)^cmdstat_(?:get|mget|getrange|hmget):calls=(\\d+)");

    HotScene(Fleet fleet) {
        super(fleet.set("defaults.local", "none"));
    }

    List<SeawallCache<String, String>> startHot(int nodes) {
        List<SeawallCache<String, String>> caches =
                Stream.generate(this::newCache).limit(nodes).toList();
        caches.get(0).markHot(KEY, Duration.ofHours(1));
        await().until(() -> caches.stream().allMatch(cache -> cache.isHot(KEY)));
        return caches;
    }

    /** Reads on each node in turn, and returns the distinct results. */
    static List<String> read(List<SeawallCache<String, String>> caches, int rounds) {
        return Stream.generate(() -> caches)
                .limit(rounds)
                .flatMap(List::stream)
                .map(cache -> cache.get(KEY))
                .distinct()
                .toList();
    }

    /** Returns how many commands that read an entry or a replica the server has run, inside scripts too. */
    static long readsAt(RedisServer server) {
        return READS.matcher(server.commands().info("commandstats"))
                .results()
                .mapToLong(calls -> Long.parseLong(calls.group(1)))
                .sum();
    }
}
