package io.seawall.cli.fleet;

import io.seawall.spi.Lease;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The parts of a {@link KeyDetail} that Redis knows without any node. */
public record StoredEntry(
        KeyDetail.State state,
        @Nullable Duration age,
        @Nullable Duration timeLeft,
        Lease.State lease,
        @Nullable Duration leaseLeft,
        @Nullable String value) {}
