/** What nodes publish for the command line, and the work that they take from it. */
@NullMarked
package io.seawall.internal.report;

import org.jspecify.annotations.NullMarked;
