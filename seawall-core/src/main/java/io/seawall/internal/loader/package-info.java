/** Runs users' loaders, and limits how many run at once. */
@NullMarked
package io.seawall.internal.loader;

import org.jspecify.annotations.NullMarked;
