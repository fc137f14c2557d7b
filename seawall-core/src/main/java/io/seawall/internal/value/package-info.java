/** Turns values into bytes and back, and names the ways in which a read or a load can end. */
@NullMarked
package io.seawall.internal.value;

import org.jspecify.annotations.NullMarked;
