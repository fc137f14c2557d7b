package io.seawall.benchmarks.peers;

/** A mutable value with a deep copy that is written by hand. */
public interface Copyable {

    Object copy();
}
