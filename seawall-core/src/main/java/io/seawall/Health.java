package io.seawall;

import java.util.List;

/**
 * What is degraded on one node. Reads go on working through all of it, so it is no reason to stop sending traffic.
 *
 * @param problems empty when all is well
 */
public record Health(List<Problem> problems) {

    public Health {
        problems = List.copyOf(problems);
    }

    public boolean isDegraded() {
        return !problems.isEmpty();
    }

    /**
     * One thing that is wrong.
     *
     * @param detail the cause, for a person; it holds no password
     */
    public record Problem(Kind kind, String detail) {}

    /** What a problem costs. */
    public enum Kind {
        /** A Redis server does not answer, so this node loads its keys for itself; or no Sentinel does. */
        STORE_UNREACHABLE,
        /** A Redis server refuses commands, as it does when it is full or the user lacks a permission. */
        STORE_REFUSING,
        /** This node hears no notices, so it trusts its copies briefly and its waiters poll. */
        NOTICES_LOST,
        /** The hot store fails, so hot keys are read at home. */
        HOT_STORE_FAILING,
        /** Changes made on this node have yet to reach the store, so other nodes may serve old values. */
        CHANGES_DEFERRED,
        /** The latest settings were refused or lost, so others than the intended ones are in force. */
        SETTINGS_NOT_APPLIED
    }
}
