/** Checks histories of real nodes, a real database and real Redis processes that are made to fail. */
@NullMarked
package io.seawall.testing.chaos;

import org.jspecify.annotations.NullMarked;
