/** What a database transaction means for a cache. */
@NullMarked
package io.seawall.spring.internal.transactions;

import org.jspecify.annotations.NullMarked;
