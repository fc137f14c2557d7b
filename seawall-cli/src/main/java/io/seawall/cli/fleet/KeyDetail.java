package io.seawall.cli.fleet;

import io.seawall.HotKey;
import io.seawall.Strategy;
import io.seawall.admin.SettingInForce;
import io.seawall.spi.Lease;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key, as its entry and the nodes show it.
 *
 * @param age of the stored value; null if there is none
 * @param timeLeft until its TTL ends; negative after that
 * @param leaseLeft until the lease's state ends; null if it is free
 * @param strategy the one in force for this key, never {@code AUTO}
 * @param strategySetting the setting that chose it, with its layer
 * @param value only if it was asked for
 */
public record KeyDetail(
        HotKey heat,
        State state,
        @Nullable Duration age,
        @Nullable Duration timeLeft,
        Lease.State lease,
        @Nullable Duration leaseLeft,
        int replicasWanted,
        int replicasFilled,
        Strategy strategy,
        SettingInForce strategySetting,
        List<SettingInForce> settings,
        @Nullable String value) {

    /** What the entry holds. */
    public enum State {
        ABSENT,
        FRESH,
        /** The origin has no value, and that is cached. */
        NONE,
        STALE,
        INVALIDATED,
        DAMAGED
    }
}
