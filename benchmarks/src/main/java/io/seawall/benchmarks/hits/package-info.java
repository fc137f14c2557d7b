/** The hit paths, under JMH. */
@NullMarked
package io.seawall.benchmarks.hits;

import org.jspecify.annotations.NullMarked;
