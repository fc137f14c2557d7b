/** Scenarios played on a fleet of nodes in one JVM. */
@NullMarked
package io.seawall.benchmarks.fleet;

import org.jspecify.annotations.NullMarked;
