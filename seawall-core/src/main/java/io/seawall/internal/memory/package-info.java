/** The store that keeps entries on the heap: the default, and the plainest statement of the protocol. */
@NullMarked
package io.seawall.internal.memory;

import org.jspecify.annotations.NullMarked;
