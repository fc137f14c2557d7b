/** Turns the keys of Spring's caches into text, and text back into keys. {@code docs/keys.md} has the rules. */
@NullMarked
package io.seawall.spring.internal.keys;

import org.jspecify.annotations.NullMarked;
