/** Settings and the Redis connection, from Spring's environment and beans. */
@NullMarked
package io.seawall.spring.internal.config;

import org.jspecify.annotations.NullMarked;
