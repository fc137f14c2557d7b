/** Copies of values outside their entry: in this JVM, and as replicas on other servers. */
@NullMarked
package io.seawall.internal.copy;

import org.jspecify.annotations.NullMarked;
