/** Finding hot keys, and knowing which keys are hot. */
@NullMarked
package io.seawall.internal.hot;

import org.jspecify.annotations.NullMarked;
