package io.seawall.testing.chaos;

import io.seawall.testing.RedisServer;
import java.util.List;
import java.util.function.Consumer;

/** Running Redis processes, and the ways in which they can be made to fail. */
interface Deployment extends AutoCloseable {
    /** Returns the address that a node connects to. */
    String uri(int node);

    /** Returns each kind of fault. One returns once it has been inflicted, recorded and repaired. */
    List<Consumer<FaultContext>> faults();

    RedisServer anyPrimary(FaultContext context);

    @Override
    void close();
}
