/** What the demos share. */
@NullMarked
package io.seawall.testing.demo;

import org.jspecify.annotations.NullMarked;
