/** The drill behind {@code ./demo}: one flash sale, played with hand-written cache-aside and under each strategy. */
@NullMarked
package io.seawall.drill;

import org.jspecify.annotations.NullMarked;
