/** An open-loop load generator, and the schedules that it plays: steady rates, Zipf keys and recorded traces. */
@NullMarked
package io.seawall.testing.load;

import org.jspecify.annotations.NullMarked;
