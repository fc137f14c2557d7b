/** The commands, one to a file. */
@NullMarked
package io.seawall.cli.commands;

import org.jspecify.annotations.NullMarked;
