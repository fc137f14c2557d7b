package io.seawall.testing.history;

/** What a loader throws when the workload has it fail. */
final class LoaderFailure extends RuntimeException {
    final long load;

    LoaderFailure(long load) {
        super("load #" + load + " failed", null, false, false);
        this.load = load;
    }
}
