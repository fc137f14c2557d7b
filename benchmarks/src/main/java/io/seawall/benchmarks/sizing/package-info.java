/** Measures hot-key detection: its accuracy, its delay, and its cost in Redis and on the heap. */
@NullMarked
package io.seawall.benchmarks.sizing;

import org.jspecify.annotations.NullMarked;
