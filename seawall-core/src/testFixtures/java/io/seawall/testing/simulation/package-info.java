/** The real engine on a simulated clock, network and store, on one thread, so that a seed replays exactly. */
@NullMarked
package io.seawall.testing.simulation;

import org.jspecify.annotations.NullMarked;
