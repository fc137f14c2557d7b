/** Finds the primaries, and takes commands and the Pub/Sub subscription to the right ones. */
@NullMarked
package io.seawall.redis.internal.topology;

import org.jspecify.annotations.NullMarked;
