/** Merges the callers of one key into one read of the store, one lease and one load. */
@NullMarked
package io.seawall.internal.flight;

import org.jspecify.annotations.NullMarked;
