/** What nodes share besides entries: the fleet registry and the read counts. */
@NullMarked
package io.seawall.redis.internal.fleet;

import org.jspecify.annotations.NullMarked;
