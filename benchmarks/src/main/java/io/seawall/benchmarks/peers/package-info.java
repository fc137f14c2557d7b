/** Each contender behind one interface, set up as well as its documentation allows. */
@NullMarked
package io.seawall.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
