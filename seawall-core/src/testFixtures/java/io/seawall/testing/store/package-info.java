/** What the tests of the store contract share. */
@NullMarked
package io.seawall.testing.store;

import org.jspecify.annotations.NullMarked;
