/** What the engine needs from its surroundings: a store and a clock. Applications do not call these types, and they may change between releases. */
@NullMarked
package io.seawall.spi;

import org.jspecify.annotations.NullMarked;
