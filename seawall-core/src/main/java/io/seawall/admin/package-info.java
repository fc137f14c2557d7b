/**
 * Shows and steers one node ({@link io.seawall.admin.NodeAdmin}) or a whole fleet
 * ({@link io.seawall.admin.FleetAdmin}). The {@code seawall} command and the Spring Boot starter are built on it.
 *
 * <p>Later releases may add methods and enum constants, so do not implement these interfaces. A node's status, its
 * traffic and the details of a key are records, which Jackson writes with the names of their methods.
 */
@NullMarked
package io.seawall.admin;

import org.jspecify.annotations.NullMarked;
