/** Measures clears, tags, the filter of existing keys, and bursts of changes. */
@NullMarked
package io.seawall.benchmarks.changes;

import org.jspecify.annotations.NullMarked;
