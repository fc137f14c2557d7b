/** What operators type, and what a terminal is shown. */
@NullMarked
package io.seawall.cli.text;

import org.jspecify.annotations.NullMarked;
