/** Real Redis processes and other tools for tests, benchmarks and the demo. */
@NullMarked
package io.seawall.testing;

import org.jspecify.annotations.NullMarked;
