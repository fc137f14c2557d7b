/** What the key format and the value format both need to know about classes. */
@NullMarked
package io.seawall.internal.reflect;

import org.jspecify.annotations.NullMarked;
