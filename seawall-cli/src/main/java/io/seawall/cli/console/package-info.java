/** The web console: a server on the loopback address, and the state that its page shows. */
@NullMarked
package io.seawall.cli.console;

import org.jspecify.annotations.NullMarked;
