/** Measures what Redis's failures cost a fleet. */
@NullMarked
package io.seawall.testing.outage;

import org.jspecify.annotations.NullMarked;
