/** The reads and changes of one cache. Start with {@link io.seawall.internal.cache.ReadThroughCache}. */
@NullMarked
package io.seawall.internal.cache;

import org.jspecify.annotations.NullMarked;
