/** Builds a node and its caches, and passes settings and messages from the store on to them. */
@NullMarked
package io.seawall.internal.node;

import org.jspecify.annotations.NullMarked;
