/** One node's Redis store, put together from the packages below. None of it is API. */
@NullMarked
package io.seawall.redis.internal;

import org.jspecify.annotations.NullMarked;
