/** Spring's {@code Cache} and {@code CacheManager} on Seawall's caches, and their keys and values. */
@NullMarked
package io.seawall.spring.internal.caching;

import org.jspecify.annotations.NullMarked;
