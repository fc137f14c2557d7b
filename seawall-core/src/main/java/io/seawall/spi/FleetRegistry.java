package io.seawall.spi;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Holds the small amount of state that all nodes of a fleet share. It has sections of named items, each of which
 * expires by itself. Operations on one section are atomic, and the rules of {@link StoreClient} for futures apply.
 */
public interface FleetRegistry {

    /** The most live items in a section. A {@link #write} that would exceed it fails and changes nothing. */
    int MAX_ITEMS = 25_000;

    /** The section that every node follows, and the only one with a log of its changes. */
    String WATCHED = "fleet";

    /** The log explains fewer writes than this. */
    int LOGGED_WRITES = 256;

    /** Returns the namespaces in this store that have this section. It may scan the whole store. */
    default CompletableFuture<Set<String>> namespacesWith(String section) {
        return CompletableFuture.completedFuture(Set.of());
    }

    /** Returns a number that differs after every change to the section; zero if there is none. One plain command. */
    CompletableFuture<Long> version(String section);

    /** Returns the section's live items. Damaged ones are left out. */
    CompletableFuture<Section> read(String section);

    /** As {@link #read(String)}, for only the items with these names. One plain command. */
    CompletableFuture<Section> read(String section, Set<String> names);

    /** Returns about how many items the section has; some may have expired lately. One plain command. */
    CompletableFuture<Integer> size(String section);

    /**
     * Returns the names of the items of {@link #WATCHED} that were written or removed between two different versions.
     * It returns nothing if the log does not explain every step, and the caller must then read the whole section. One
     * plain command at most.
     */
    CompletableFuture<Optional<Set<String>>> changedBetween(long from, long to);

    /**
     * Makes, replaces or removes up to 1,000 items, and sends {@code registryChanged} if asked to. If updates share a
     * name, the last one wins.
     */
    CompletableFuture<Void> write(String section, List<Update> updates, boolean announce);

    /**
     * Writes the item and sends {@code registryChanged} only if the live item of that name has the expected body, and
     * returns whether it did.
     *
     * @param expectedBody null to expect that there is no such item
     */
    CompletableFuture<Boolean> compareAndSet(String section, Update update, @Nullable String expectedBody);

    /**
     * An item to write.
     *
     * @param life in nanoseconds from now; zero removes the item, and {@link Lifetime#FOREVER} keeps it forever
     */
    record Update(String name, String body, long life) {}

    /** A live item. {@code since} is when it was first written; replacing a live item does not change that. */
    record Item(String body, Instant since, Instant until) {}

    /**
     * A section as one reply showed it.
     *
     * @param time the store's clock at the moment when the node's clock showed {@code nodeTime}
     */
    record Section(long version, Instant time, long nodeTime, Map<String, Item> items) {}
}
