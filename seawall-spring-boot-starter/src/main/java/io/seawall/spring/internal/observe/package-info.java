/** Meters, health and the Actuator endpoint. */
@NullMarked
package io.seawall.spring.internal.observe;

import org.jspecify.annotations.NullMarked;
