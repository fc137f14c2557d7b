package io.seawall.testing.history;

import io.seawall.testing.history.Violation.Guarantee;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the checker found in one history, or in many. Of each guarantee's violations it keeps the shortest. */
public final class Report {
    long reads;
    long strictReads;
    long deniedReads;
    long changes;
    long clears;
    long tagChanges;
    long deferredChanges;
    long loads;
    long overlappingLoads;
    long switches;
    long faults;
    final Map<Allowance, Long> allowances = new EnumMap<>(Allowance.class);

    private final Map<Guarantee, Long> violations = new EnumMap<>(Guarantee.class);
    private final Map<Guarantee, Finding> shortest = new EnumMap<>(Guarantee.class);

    private record Finding(long seed, Violation violation) {}

    /** Returns the number of reads and changes. */
    public long operations() {
        return reads + changes;
    }

    public long reads() {
        return reads;
    }

    /** Returns the number of reads that passed with no {@link Allowance}. */
    public long strictReads() {
        return strictReads;
    }

    /** Returns the number of times that the filter of existing keys spared a load. */
    public long deniedReads() {
        return deniedReads;
    }

    public long faults() {
        return faults;
    }

    public long readsAllowed(Allowance allowance) {
        return allowances.getOrDefault(allowance, 0L);
    }

    public Set<Guarantee> broken() {
        return Set.copyOf(violations.keySet());
    }

    public Optional<Violation> shortestOf(Guarantee guarantee) {
        return Optional.ofNullable(shortest.get(guarantee)).map(Finding::violation);
    }

    public void add(Report other) {
        reads += other.reads;
        strictReads += other.strictReads;
        deniedReads += other.deniedReads;
        changes += other.changes;
        clears += other.clears;
        tagChanges += other.tagChanges;
        deferredChanges += other.deferredChanges;
        loads += other.loads;
        overlappingLoads += other.overlappingLoads;
        switches += other.switches;
        faults += other.faults;
        other.allowances.forEach((allowance, count) -> allowances.merge(allowance, count, Long::sum));
        other.violations.forEach((guarantee, count) -> violations.merge(guarantee, count, Long::sum));
        other.shortest.values().forEach(this::keepIfShortest);
    }

    /** Forgets the violations of a guarantee that this fleet does not give. */
    public Report without(Guarantee guarantee) {
        violations.remove(guarantee);
        shortest.remove(guarantee);
        return this;
    }

    /** Throws an {@link AssertionError} with this report if any guarantee was broken. */
    public void assertClean() {
        if (!violations.isEmpty()) {
            throw new AssertionError(toString());
        }
    }

    void violated(long seed, Violation violation) {
        violations.merge(violation.guarantee(), 1L, Long::sum);
        keepIfShortest(new Finding(seed, violation));
    }

    private void keepIfShortest(Finding finding) {
        Comparator<Finding> byLength =
                Comparator.comparingInt(found -> found.violation.events().size());
        shortest.merge(
                finding.violation.guarantee(), finding, (kept, next) -> byLength.compare(next, kept) < 0 ? next : kept);
    }

    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        lines.add(operations() + " operations, " + faults + " faults, " + switches + " switches of settings");
        lines.add(reads + " reads: " + strictReads + " passed with no allowance, the others with " + allowances);
        lines.add(deniedReads + " denials by the filter");
        lines.add(changes + " changes: " + clears + " were clears, " + tagChanges + " were of tags, and "
                + deferredChanges + " were deferred");
        lines.add(loads + " loads: " + overlappingLoads + " began during another of their key, for a stated reason");
        lines.add(violations.isEmpty() ? "No violation" : "Violations: " + violations);
        shortest.values().forEach(found -> lines.add("Seed " + found.seed + " breaks " + found.violation));
        return String.join(System.lineSeparator(), lines);
    }
}
