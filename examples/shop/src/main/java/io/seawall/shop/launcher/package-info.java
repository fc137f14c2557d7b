/** {@code ./demo shop}: starts the shop's servers and drives a crowd at them. An application needs none of this. */
@NullMarked
package io.seawall.shop.launcher;

import org.jspecify.annotations.NullMarked;
