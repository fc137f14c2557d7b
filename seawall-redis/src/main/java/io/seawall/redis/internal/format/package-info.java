/** The names and bytes that are stored in Redis or sent over Pub/Sub. */
@NullMarked
package io.seawall.redis.internal.format;

import org.jspecify.annotations.NullMarked;
