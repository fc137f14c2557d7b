package io.seawall.benchmarks.peers;

import java.util.Map;

/** Who is measured. */
public enum Contender {
    CAFFEINE("Caffeine"),
    BY_HAND("A map, a clock read and a copy by hand"),
    LETTUCE("Lettuce GET"),
    RECIPE("Recipe"),
    SPRING("Spring, locking"),
    SPRING_UNLOCKED("Spring"),
    JETCACHE("JetCache"),
    JETCACHE_REFRESH("JetCache, refresh"),
    REDISSON("Redisson"),
    SEAWALL("Seawall"),
    SEAWALL_BACKGROUND("Seawall, refresh-ahead");

    private final String label;

    Contender(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public <V> Node<V> start(Setup<V> setup) {
        return switch (this) {
            case CAFFEINE -> new CaffeineNode<>(setup);
            case BY_HAND -> new MapNode<>(setup);
            case LETTUCE -> new RecipeNode<>(setup, false);
            case RECIPE -> new RecipeNode<>(setup, true);
            case SPRING -> new SpringNode<>(setup, true);
            case SPRING_UNLOCKED -> new SpringNode<>(setup, false);
            case JETCACHE -> new JetCacheNode<>(setup, false);
            case JETCACHE_REFRESH -> new JetCacheNode<>(setup, true);
            case REDISSON -> new RedissonNode<>(setup);
            case SEAWALL -> new SeawallNode<>(setup, Map.of());
            case SEAWALL_BACKGROUND -> new SeawallNode<>(setup, Map.of("defaults.strategy", "refresh-ahead"));
        };
    }
}
