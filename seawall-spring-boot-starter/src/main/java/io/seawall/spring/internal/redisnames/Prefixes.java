package io.seawall.spring.internal.redisnames;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The prefixes that this node knows of, by their text. */
final class Prefixes {
    static final int LIMIT = 100_000;

    private final NavigableMap<String, Set<Prefix>> byText = new ConcurrentSkipListMap<>();
    private final AtomicInteger count = new AtomicInteger();

    /** Returns false if there is no room. */
    boolean add(Prefix prefix) {
        if (count.get() >= LIMIT) {
            return false;
        }
        if (byText.computeIfAbsent(prefix.text(), text -> ConcurrentHashMap.newKeySet())
                .add(prefix)) {
            count.incrementAndGet();
        }
        return true;
    }

    List<Prefix> all() {
        return startingWith("");
    }

    List<Prefix> equalTo(String text) {
        return List.copyOf(byText.getOrDefault(text, Set.of()));
    }

    List<Prefix> startingWith(String text) {
        return byText.tailMap(text, true).entrySet().stream()
                .takeWhile(entry -> entry.getKey().startsWith(text))
                .flatMap(entry -> entry.getValue().stream())
                .toList();
    }

    /** Returns those that a Redis name starts with. */
    List<Prefix> of(String name) {
        List<Prefix> found = new ArrayList<>();
        Map.Entry<String, Set<Prefix>> entry = byText.floorEntry(name);
        while (entry != null) {
            String text = entry.getKey();
            if (name.startsWith(text)) {
                found.addAll(entry.getValue());
                entry = byText.lowerEntry(text);
            } else {
                int common = 0;
                while (text.charAt(common) == name.charAt(common)) {
                    common++;
                }
                entry = byText.floorEntry(name.substring(0, common));
            }
        }
        return found;
    }
}
