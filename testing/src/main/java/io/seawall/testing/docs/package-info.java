/** Reads the docs, for the tests that run their examples. */
@NullMarked
package io.seawall.testing.docs;

import org.jspecify.annotations.NullMarked;
