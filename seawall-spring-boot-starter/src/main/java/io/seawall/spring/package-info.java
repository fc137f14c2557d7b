/** Seawall in Spring Boot. Adding the starter is enough; {@link io.seawall.spring.Preheat} is for start-up. */
@NullMarked
package io.seawall.spring;

import org.jspecify.annotations.NullMarked;
