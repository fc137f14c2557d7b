/** The node and its caches, behind the API. Nothing here or below is for applications. */
@NullMarked
package io.seawall.internal;

import org.jspecify.annotations.NullMarked;
