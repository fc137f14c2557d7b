/** A running fleet as seen, and changed, through its Redis alone. The commands and the console share it. */
@NullMarked
package io.seawall.cli.fleet;

import org.jspecify.annotations.NullMarked;
