/** The store that lets a fleet share entries through Redis 5 or later: standalone, behind Sentinel, or a cluster. */
@NullMarked
package io.seawall.redis;

import org.jspecify.annotations.NullMarked;
