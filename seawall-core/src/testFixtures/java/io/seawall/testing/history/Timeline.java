package io.seawall.testing.history;

import io.seawall.CacheSettings;
import io.seawall.Delivery;
import io.seawall.testing.history.Event.Change;
import io.seawall.testing.history.Event.Commit;
import io.seawall.testing.history.Event.Load;
import io.seawall.testing.history.Event.NothingPending;
import io.seawall.testing.history.Event.Read;
import io.seawall.testing.history.Event.Source;
import io.seawall.testing.history.Event.Switch;
import io.seawall.testing.history.Event.Window;
import io.seawall.testing.history.Violation.Guarantee;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A finished history, indexed for the questions that the checks ask. Lists are in order of start. */
final class Timeline {
    /** No read or load of a workload takes longer. */
    static final long LONGEST_CALL = Duration.ofMinutes(5).toNanos();

    private static final int LOWEST_AUTO_LIMIT = 10;

    final long recovery;
    final long step;
    final List<Read> reads;
    final List<Load> loads;
    final List<Change> changes;
    final List<Switch> switches;
    final List<Window> faults;
    final List<Event.PoolStalled> stalls;

    final long denials;
    private final long allRecovered;
    private final Map<Long, Source> sources = new HashMap<>();
    private final Map<List<Integer>, Commit> commits = new HashMap<>();
    private final Index<Read> readsByKey;
    private final Map<Integer, Application> applications = new HashMap<>();
    private final Index<Load> loadsByKey;
    private final Index<Load> loadsByNode;
    private final Index<Event.PoolFull> poolFullByNode;
    private final Index<Change> changesByKey;
    private final Index<Source> deletionsByKey;
    private final Index<Switch> switchesByNode;
    private final Index<NothingPending> nothingPendingByNode;

    private static final class Index<E extends Event> {
        private final Map<Integer, NavigableMap<Long, E>> groups = new HashMap<>();

        Index(Collection<E> events, ToIntFunction<E> group) {
            events.forEach(event -> of(group.applyAsInt(event)).put(event.start(), event));
        }

        NavigableMap<Long, E> of(int group) {
            return groups.computeIfAbsent(group, unused -> new TreeMap<>());
        }

        Collection<E> begun(int group, long from, long to) {
            return from > to
                    ? List.of()
                    : of(group).subMap(from, true, to, true).values();
        }
    }

    Timeline(List<Event> events, Tolerance tolerance) {
        recovery = tolerance.recovery().toNanos();
        step = tolerance.step().toNanos();
        reads = only(Read.class, events);
        loads = only(Load.class, events);
        changes = only(Change.class, events);
        switches = only(Switch.class, events);
        faults = only(Window.class, events);
        allRecovered = only(Event.Recovered.class, events).stream()
                .mapToLong(Event::start)
                .filter(time -> faults.stream().allMatch(fault -> fault.end() < time))
                .min()
                .orElse(Long.MAX_VALUE);
        only(Commit.class, events).forEach(commit -> commits.put(List.of(commit.key(), commit.version()), commit));
        only(Source.class, events).stream()
                .filter(made -> made.id() != 0)
                .forEach(made -> sources.put(made.id(), made));
        denials = only(Event.Denials.class, events).stream()
                .mapToLong(Event.Denials::count)
                .sum();
        readsByKey = new Index<>(reads, Read::key);
        stalls = only(Event.PoolStalled.class, events);
        only(Event.Started.class, events).forEach(started -> applications.put(started.node(), started.application()));
        loadsByKey = new Index<>(loads, Load::key);
        loadsByNode = new Index<>(loads, Load::node);
        poolFullByNode = new Index<>(only(Event.PoolFull.class, events), Event.PoolFull::node);
        changesByKey = new Index<>(changes, Change::key);
        deletionsByKey = new Index<>(
                sources.values().stream()
                        .filter(made -> Rows.isDeletion(made.key(), made.version()))
                        .toList(),
                Source::key);
        switchesByNode = new Index<>(switches, Switch::node);
        nothingPendingByNode = new Index<>(only(NothingPending.class, events), NothingPending::node);
    }

    @Nullable
    Source source(long id) {
        return sources.get(id);
    }

    @Nullable
    Commit commit(int key, int version) {
        return commits.get(List.of(key, version));
    }

    /** Returns what could have told a read that there is no row, the latest first. */
    Collection<Source> deletionsBefore(Read read) {
        return deletionsByKey
                .of(read.key())
                .headMap(read.end(), true)
                .descendingMap()
                .values();
    }

    Collection<Read> readsBegun(int key, long from, long to) {
        return readsByKey.begun(key, from, to);
    }

    /** Returns the loads of a key that ran at any moment of a span. */
    Stream<Load> loadsOf(int key, long from, long to) {
        return loadsByKey.begun(key, from - LONGEST_CALL, to).stream().filter(load -> load.end() >= from);
    }

    /** Returns the loads of a node that ran at any moment of a span. */
    Stream<Load> loadsOn(int node, long from, long to) {
        return loadsByNode.begun(node, from - LONGEST_CALL, to).stream().filter(load -> load.end() >= from);
    }

    Application applicationOf(int node) {
        return applications.getOrDefault(node, Application.PLAIN);
    }

    boolean wasPoolFull(int node, long from, long to) {
        Map.Entry<Long, Event.PoolFull> last = poolFullByNode.of(node).floorEntry(to);
        return last != null && last.getValue().end() >= from;
    }

    /** Returns the lowest that a node's load limit may have been in a span. */
    long lowestLimit(int node, long from, long to) {
        return -most(
                node, from, to, settings -> settings.adaptsLoadLimit() ? -LOWEST_AUTO_LIMIT : -settings.maxLoads());
    }

    /** Returns whether a node may have had no permit free at some moment of a span. */
    boolean mayBeAtLimit(int node, long from, long to) {
        return loadsOn(node, from - step, to + step).count() >= lowestLimit(node, from, to);
    }

    /** Returns the changes of a key, and all clears and changes of tags, that began in a span. */
    List<Change> changesBegun(int key, long from, long to) {
        List<Change> found = new ArrayList<>(changesByKey.begun(key, from, to));
        found.addAll(changesByKey.begun(Event.ALL, from, to));
        return found;
    }

    /** Returns the settings that a node may have had at any moment of a span. */
    Stream<CacheSettings> settings(int node, long from, long to) {
        return switchesInForce(node, from, to).stream().map(Switch::settings);
    }

    long most(int node, long from, long to, ToLongFunction<CacheSettings> setting) {
        return settings(node, from, to).mapToLong(setting).max().orElseThrow();
    }

    long shortestWait(int node, long from, long to) {
        return -most(node, from, to, settings -> -settings.maxWait().toNanos());
    }

    /** Returns whether a node may have been unable to use the store at any moment of a span. */
    boolean isDisturbed(int node, long from, long to) {
        return from < allRecovered
                && faults.stream().anyMatch(fault -> disturbs(fault, node) && fault.overlaps(from - recovery, to));
    }

    boolean isAnyNodeDisturbed(long from, long to) {
        return switchesByNode.groups.keySet().stream().anyMatch(node -> isDisturbed(node, from, to));
    }

    /** Returns the first moment by which a node has had its time to recover, counted from a given one. */
    long recoveredAfter(int node, long time) {
        long recovered = time + recovery;
        for (Window fault : faults) {
            if (disturbs(fault, node) && fault.start() <= recovered) {
                recovered = Math.max(recovered, fault.end() + recovery);
            }
        }
        return unlessRecovered(time, recovered);
    }

    /** Returns the end of a span of grace, which is cut short once every node is known to have recovered. */
    long unlessRecovered(long from, long to) {
        return Math.min(to, Math.max(from, allRecovered));
    }

    /** Returns the moment by which the store must have had a change. */
    long deliveredBy(Change change) {
        if (change.delivery() == Delivery.DELIVERED) {
            return change.end();
        }
        Map.Entry<Long, NothingPending> nothingPending =
                nothingPendingByNode.of(change.node()).higherEntry(change.end());
        return Math.min(
                recoveredAfter(change.node(), change.end()),
                nothingPending == null
                        ? Long.MAX_VALUE
                        : nothingPending.getValue().end());
    }

    boolean wasDeleted(int key, long from, long to) {
        return faults.stream()
                .anyMatch(fault -> fault.fault() == Fault.DELETE
                        && (fault.target() == key || fault.target() == Event.ALL)
                        && fault.overlaps(from, to));
    }

    /** Makes a violation of these events, with the faults of their time and the settings of the last one's node. */
    Violation violation(Guarantee guarantee, String detail, int node, List<? extends Event> shown) {
        long from = shown.stream().mapToLong(Event::start).min().orElseThrow();
        long to = shown.stream().mapToLong(Event::end).max().orElseThrow();
        Event last = shown.get(shown.size() - 1);
        List<Event> events = new ArrayList<>(shown);
        events.addAll(switchesInForce(node, last.start(), last.end()));
        faults.stream().filter(fault -> fault.overlaps(from, to)).forEach(events::add);
        return new Violation(guarantee, detail, events);
    }

    private Collection<Switch> switchesInForce(int node, long from, long to) {
        NavigableMap<Long, Switch> all = switchesByNode.of(node);
        Map.Entry<Long, Switch> first = Objects.requireNonNullElse(all.floorEntry(from), all.firstEntry());
        Long before = first.getValue().end() >= from ? all.lowerKey(first.getKey()) : null;
        return switchesByNode.begun(node, before == null ? first.getKey() : before, Math.max(to, first.getKey()));
    }

    private static boolean disturbs(Window fault, int node) {
        return fault.fault() != Fault.MESSAGES_LOST
                && fault.fault() != Fault.DELETE
                && (fault.target() == node || fault.target() == Event.ALL);
    }

    private static <E extends Event> List<E> only(Class<E> type, List<Event> events) {
        return events.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .sorted(Comparator.comparingLong(Event::start))
                .toList();
    }
}
