/** Races between the nodes of a fleet, played through the public API. */
@NullMarked
package io.seawall.testing.fleet;

import org.jspecify.annotations.NullMarked;
