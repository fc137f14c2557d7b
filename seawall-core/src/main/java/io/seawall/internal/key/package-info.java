/** Turns keys into text that is the same in every JVM, and back. */
@NullMarked
package io.seawall.internal.key;

import org.jspecify.annotations.NullMarked;
