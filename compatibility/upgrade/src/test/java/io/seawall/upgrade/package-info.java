/** A fleet in the middle of an upgrade: one node of the released version and one of this version, on one Redis. */
@NullMarked
package io.seawall.upgrade;

import org.jspecify.annotations.NullMarked;
