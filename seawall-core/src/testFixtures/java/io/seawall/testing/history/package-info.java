/**
 * Records what a fleet did to versioned rows, and checks it against the guarantees. A driver makes a {@link
 * io.seawall.testing.history.Workload}, joins its nodes, runs their steps, records its faults in the {@link
 * io.seawall.testing.history.History}, and gives that to the {@link io.seawall.testing.history.Checker}.
 */
@NullMarked
package io.seawall.testing.history;

import org.jspecify.annotations.NullMarked;
