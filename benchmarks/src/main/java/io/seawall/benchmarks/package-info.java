/** Seawall beside its peers: {@code ./benchmark} runs it all. */
@NullMarked
package io.seawall.benchmarks;

import org.jspecify.annotations.NullMarked;
