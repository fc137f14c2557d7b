/** Seawall in Spring Boot. Adding the starter is enough; {@link io.seawall.spring.Preheat} and {@link io.seawall.spring.CacheCustomizer} are optional beans. */
@NullMarked
package io.seawall.spring;

import org.jspecify.annotations.NullMarked;
