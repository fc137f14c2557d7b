package io.seawall.spi;

/** Where a fleet's entries live, such as a Redis. Applications only pass one to {@code Seawall.Builder.store}. */
@FunctionalInterface
public interface Store {
    /** Returns a client for one node, which will open and close it. Until it is opened it holds no resources. */
    StoreClient newClient();
}
