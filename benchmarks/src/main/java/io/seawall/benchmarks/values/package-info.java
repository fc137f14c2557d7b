/** What it costs to store a value: a miss, and values of many kilobytes or megabytes. */
@NullMarked
package io.seawall.benchmarks.values;

import org.jspecify.annotations.NullMarked;
