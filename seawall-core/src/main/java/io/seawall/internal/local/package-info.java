/** Local copies, and the record of changes that ends them. */
@NullMarked
package io.seawall.internal.local;

import org.jspecify.annotations.NullMarked;
