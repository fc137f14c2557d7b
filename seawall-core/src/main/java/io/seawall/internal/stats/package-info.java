/** The counts of one cache. */
@NullMarked
package io.seawall.internal.stats;

import org.jspecify.annotations.NullMarked;
