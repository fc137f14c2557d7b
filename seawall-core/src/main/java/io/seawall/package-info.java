/** Seawall's API. Start at {@link io.seawall.Seawall}. */
@NullMarked
package io.seawall;

import org.jspecify.annotations.NullMarked;
