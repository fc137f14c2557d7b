package io.seawall.internal.journal;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * Something about each of up to 100,000 changes, the oldest first. Beyond that, the changes of the cache that has the
 * most become one change to that whole cache, so a busy cache never costs a quiet one its entries. Not thread-safe.
 */
final class BoundedChanges<T> {
    static final int MAX_CHANGES = 100_000;

    private final Map<ChangeTarget, T> changes = new LinkedHashMap<>();
    private final BinaryOperator<T> merge;

    /** @param merge joins what is known of an earlier change with what is known of a later one */
    BoundedChanges(BinaryOperator<T> merge) {
        this.merge = merge;
    }

    void add(ChangeTarget target, T change) {
        addLast(target, change);
        if (changes.size() > MAX_CHANGES) {
            collapseLargestCache();
        }
    }

    /** Returns the table itself. Only {@link #add} may make it grow. */
    Map<ChangeTarget, T> asMap() {
        return changes;
    }

    private void addLast(ChangeTarget target, T change) {
        T earlier = changes.remove(target);
        changes.put(target, earlier == null ? change : merge.apply(earlier, change));
    }

    private void collapseLargestCache() {
        Map<String, Long> sizes =
                changes.keySet().stream().collect(Collectors.groupingBy(ChangeTarget::cache, Collectors.counting()));
        String largest =
                Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()).getKey();
        T all = changes.entrySet().stream()
                .filter(each -> each.getKey().cache().equals(largest))
                .map(Map.Entry::getValue)
                .reduce(merge)
                .orElseThrow();
        changes.keySet().removeIf(target -> target.cache().equals(largest));
        addLast(ChangeTarget.allOf(largest), all);
    }
}
