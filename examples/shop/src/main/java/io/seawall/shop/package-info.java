/** A shop on Spring's own caching annotations. Only its {@code Preheat} bean names Seawall. */
@NullMarked
package io.seawall.shop;

import org.jspecify.annotations.NullMarked;
