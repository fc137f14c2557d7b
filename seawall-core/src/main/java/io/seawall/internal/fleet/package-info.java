/** What a fleet shares besides entries: the board, and the settings and campaigns on it. */
@NullMarked
package io.seawall.internal.fleet;

import org.jspecify.annotations.NullMarked;
