/** Changes that the store has not received, or may have lost. */
@NullMarked
package io.seawall.internal.journal;

import org.jspecify.annotations.NullMarked;
