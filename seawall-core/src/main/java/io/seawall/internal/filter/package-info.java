/** The filter of existing keys: when it is believed, and when and how it is built. */
@NullMarked
package io.seawall.internal.filter;

import org.jspecify.annotations.NullMarked;
