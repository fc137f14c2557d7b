/** Reads and changes entries and their replicas. */
@NullMarked
package io.seawall.redis.internal.entry;

import org.jspecify.annotations.NullMarked;
