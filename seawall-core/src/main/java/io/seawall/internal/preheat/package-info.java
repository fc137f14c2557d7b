/** Loads keys that no caller has asked for: lists to preheat, and pinned keys. */
@NullMarked
package io.seawall.internal.preheat;

import org.jspecify.annotations.NullMarked;
