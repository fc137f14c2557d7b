/** The {@code seawall} command. */
@NullMarked
package io.seawall.cli;

import org.jspecify.annotations.NullMarked;
