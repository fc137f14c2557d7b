/** Reads and changes a fleet through its store, for {@link io.seawall.admin.FleetAdmin}. */
@NullMarked
package io.seawall.internal.admin;

import org.jspecify.annotations.NullMarked;
