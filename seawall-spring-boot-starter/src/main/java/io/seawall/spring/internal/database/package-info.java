/** Finds out which connections and persistence contexts a thread has, and whether it has written through them. */
@NullMarked
package io.seawall.spring.internal.database;

import org.jspecify.annotations.NullMarked;
