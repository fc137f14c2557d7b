/** What a fleet shares besides entries: the fleet registry, and the settings and campaigns in it. */
@NullMarked
package io.seawall.internal.fleet;

import org.jspecify.annotations.NullMarked;
