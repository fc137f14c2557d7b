package io.seawall.testing.fleet;

import io.seawall.SeawallCache;
import io.seawall.testing.fixture.Link.Op;

/** The ways to tell a cache of a commit. */
enum Change {
    INVALIDATE(Op.INVALIDATE),
    PUT(Op.PUT),
    CLEAR(Op.CLEAR);

    final Op command;

    Change(Op command) {
        this.command = command;
    }

    /** Commits a new version of the row, tells the cache, and returns the new value. */
    String commit(Row row, SeawallCache<String, String> cache) {
        String value = row.commit();
        switch (this) {
            case INVALIDATE -> cache.invalidate(FleetScene.KEY);
            case PUT -> cache.put(FleetScene.KEY, value);
            case CLEAR -> cache.clear();
        }
        return value;
    }
}
