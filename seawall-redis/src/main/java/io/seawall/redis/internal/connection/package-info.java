/** Single connections: Lettuce, reconnection, Lua scripts and server clocks. */
@NullMarked
package io.seawall.redis.internal.connection;

import org.jspecify.annotations.NullMarked;
