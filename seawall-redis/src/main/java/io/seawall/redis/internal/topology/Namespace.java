package io.seawall.redis.internal.topology;

import io.seawall.redis.internal.connection.Client;
import io.seawall.redis.internal.format.KeyLayout;
import io.seawall.redis.internal.format.PubSubChannel;

/** A namespace's names in Redis, and the routes to them. Without a hot store, the two routers are the same. */
public record Namespace(Client client, KeyLayout layout, PubSubChannel channel, Router router, Router replicaRouter) {
    public Topology topology() {
        return router.topology();
    }

    public Topology replicaTopology() {
        return replicaRouter.topology();
    }

    public boolean hasHotStore() {
        return replicaRouter != router;
    }
}
