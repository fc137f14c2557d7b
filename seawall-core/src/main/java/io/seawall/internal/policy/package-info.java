/** What a cache's settings mean for one key. */
@NullMarked
package io.seawall.internal.policy;

import org.jspecify.annotations.NullMarked;
