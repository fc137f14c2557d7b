/** Reads settings as people type them, layers them, and works out what is in force for each cache. */
@NullMarked
package io.seawall.internal.settings;

import org.jspecify.annotations.NullMarked;
