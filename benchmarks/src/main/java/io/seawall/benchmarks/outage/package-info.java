/** Measures what Redis's failures cost a fleet. */
@NullMarked
package io.seawall.benchmarks.outage;

import org.jspecify.annotations.NullMarked;
