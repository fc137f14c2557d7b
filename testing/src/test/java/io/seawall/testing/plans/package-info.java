/** Preheating, pinned keys, fleet settings and campaigns. */
@NullMarked
package io.seawall.testing.plans;

import org.jspecify.annotations.NullMarked;
