/** The adaptive load limit, in real time. */
@NullMarked
package io.seawall.benchmarks.limit;

import org.jspecify.annotations.NullMarked;
