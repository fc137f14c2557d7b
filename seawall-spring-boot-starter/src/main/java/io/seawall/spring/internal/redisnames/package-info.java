/** Keeps what depended on the Redis names that Spring's cache gives its entries, such as {@code product::42}. */
@NullMarked
package io.seawall.spring.internal.redisnames;

import org.jspecify.annotations.NullMarked;
