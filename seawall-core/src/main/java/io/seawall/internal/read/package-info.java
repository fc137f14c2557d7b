/** The engine. A {@code Read} tries the local copy and then joins its key's {@code Flight}, which talks to the store and starts a {@code Load} if it must. */
@NullMarked
package io.seawall.internal.read;

import org.jspecify.annotations.NullMarked;
