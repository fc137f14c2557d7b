/** The starter's workings. Nothing here or below is for applications. */
@NullMarked
package io.seawall.spring.internal;

import org.jspecify.annotations.NullMarked;
