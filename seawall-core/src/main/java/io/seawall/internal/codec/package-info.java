/** The stored forms of values and keys. */
@NullMarked
package io.seawall.internal.codec;

import org.jspecify.annotations.NullMarked;
