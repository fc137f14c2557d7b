package io.seawall.redis;

import io.seawall.spi.StoreContext;

/** What a store is made of once it is open. Without a hot store, replicas use the main topology and router. */
record Parts(
        StoreContext context,
        KeyLayout layout,
        NoticeChannel channel,
        Client client,
        Topology topology,
        Router router,
        Entries entries,
        ReadGatherer reads,
        Subscription subscription,
        Topology replicaTopology,
        Router replicaRouter) {

    boolean hasHotStore() {
        return replicaTopology != topology;
    }
}
