/** Results, as Markdown. */
@NullMarked
package io.seawall.benchmarks.report;

import org.jspecify.annotations.NullMarked;
