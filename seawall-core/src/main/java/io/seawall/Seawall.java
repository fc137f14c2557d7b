package io.seawall;

import io.seawall.admin.NodeAdmin;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.spi.Store;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One node of a fleet. A fleet is all the nodes that share a Redis and a namespace. An application builds one, keeps it
 * for its whole life and makes its caches from it. It is safe for concurrent use, and shares no state with other nodes
 * in its JVM.
 */
public interface Seawall extends AutoCloseable {

    /** Starts building a node. With nothing set, it keeps its entries in memory and uses the default settings. */
    static Builder builder() {
        return new NodeBuilder();
    }

    /**
     * Starts building a cache. Caches of one name share their entries, on this node and across the fleet.
     *
     * @throws IllegalArgumentException if the name is blank or longer than 200 characters
     * @throws CodecException if keys of this type have no stable text form
     */
    <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, Class<V> valueType);

    /** As {@link #cache(String, Class, Class)}, for a generic value type such as {@code List<Product>}. */
    <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, ValueType<V> valueType);

    /**
     * Invalidates every value that has this {@linkplain CacheBuilder#tags tag}, in every cache of the namespace. A load
     * that has already begun cannot make such a value current. Call it after the database commit.
     *
     * @throws IllegalArgumentException if the tag is blank
     */
    Delivery invalidateTag(String tag);

    /** As {@link #invalidateTag}, without blocking. */
    CompletableFuture<Delivery> invalidateTagAsync(String tag);

    /**
     * Replaces all live settings, which override the start-up settings. An empty map returns to the start-up settings.
     *
     * @throws SettingsException if any name or value is bad; nothing has changed then
     */
    void reconfigure(Map<String, ?> settings);

    /** Returns the settings and campaigns that the whole fleet shares. */
    FleetSettings fleetSettings();

    /** As {@link SeawallCache#hotKeys}, over every cache in the fleet. */
    List<HotKey> hotKeys(int limit);

    /**
     * Adds a listener that is called for each key that turns hot or cools on this node; {@link HotKey#isHot()} tells
     * which. Listeners are called in order, one at a time, on one of the node's threads.
     */
    void addHotKeyListener(Consumer<HotKey> listener);

    /** Returns what is degraded on this node, and why. It does not wait for the store. */
    Health health();

    /** Returns a view of this node for monitoring and for framework integrations. */
    NodeAdmin admin();

    /** Reads this node's monotonic clock, for {@link ReadOptions#since}. */
    long nanoTime();

    /** Tries to deliver pending values and changes, then closes the store and stops this node's threads. */
    @Override
    void close();

    /** Builds a {@link Seawall}. */
    interface Builder {

        /** Sets where entries live. The node makes its own connections to the store, and closes them. */
        Builder store(Store store);

        /** Adds start-up settings, by the names that {@link Settings} lists. Later calls win over earlier ones. */
        Builder settings(Map<String, ?> settings);

        /**
         * Sets where loaders run when they cannot use a caller's thread: in background reloads and asynchronous reads.
         * The default has up to 256 daemon threads, and more if all are stuck. The node does not shut down an
         * executor that it is given.
         */
        Builder executor(Executor executor);

        /**
         * Carries thread-local context, such as a tenant or a trace, to loaders that run on the executor. The carrier
         * is called on the reading thread, and the task that it returns runs on the executor. That task may run several
         * times, also at once, as for the loads of one {@code getAllAsync}.
         */
        Builder contextCarrier(UnaryOperator<Runnable> carrier);

        /**
         * Lets stored values name any class in these packages and those below them, beside the classes that {@link
         * DefaultCodecs} lists. Later calls add to earlier ones.
         */
        Builder trustedPackages(Collection<String> packages);

        /**
         * Opens the store and returns the node.
         *
         * @throws SettingsException if a setting is bad, or the store needs a namespace and none is set
         */
        Seawall build();
    }
}
