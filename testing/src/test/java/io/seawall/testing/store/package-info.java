/** The contract of {@link io.seawall.spi.StoreClient}, checked on every backend. */
@NullMarked
package io.seawall.testing.store;

import org.jspecify.annotations.NullMarked;
