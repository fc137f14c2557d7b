/** The caching annotations, run as fenced reads instead of a get and a later put. */
@NullMarked
package io.seawall.spring.internal.annotations;

import org.jspecify.annotations.NullMarked;
