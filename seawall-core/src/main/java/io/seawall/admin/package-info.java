/** Shows and steers a node or a whole fleet. The {@code seawall} command and the Spring Boot starter are built on it. */
@NullMarked
package io.seawall.admin;

import org.jspecify.annotations.NullMarked;
