package io.seawall.testing.history;

import java.time.Duration;

/**
 * What the checker cannot see, and so must be told. Neither span is added to {@code max-lag}, or to the moment from
 * which a delivered change counts.
 *
 * @param recovery how long after a fault a node may take to reconnect and deliver its pending invalidations
 * @param step how long, with no fault, a node may take to act on a load's end or a reply and reach the store
 */
public record Tolerance(Duration recovery, Duration step) {}
