/** Protects the caches of the application's Redis cache managers, and supplies a manager where it has none. */
@NullMarked
package io.seawall.spring.internal.managers;

import org.jspecify.annotations.NullMarked;
