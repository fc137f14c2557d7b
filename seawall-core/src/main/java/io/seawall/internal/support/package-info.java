/** Threads, timers, randomness and logging. */
@NullMarked
package io.seawall.internal.support;

import org.jspecify.annotations.NullMarked;
