/** The default codec: JSON where that keeps a value as it is, and else Java serialization of trusted classes. */
@NullMarked
package io.seawall.internal.codec;

import org.jspecify.annotations.NullMarked;
