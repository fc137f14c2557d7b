package io.seawall.internal.copy;

/**
 * What a node knew just before it asked the store or the database about a key. The answer may miss any later change.
 *
 * @param time when it asked
 * @param slot where the key's changes are recorded
 * @param lastChange the time of the last change that it knew of then
 * @param lastTagChange the same for all tags together, as the answer's are not known yet
 */
public record ChangeSnapshot(long time, int slot, long lastChange, long lastTagChange) {

    /** Returns this snapshot for an answer that was current at an earlier time. */
    ChangeSnapshot backdatedTo(long moment) {
        return new ChangeSnapshot(Math.min(moment, time), slot, lastChange, lastTagChange);
    }

    /** Returns whether the node knew of a change at or after this moment. */
    public boolean knowsOfChangeSince(long moment) {
        return lastChange != 0 && lastChange >= moment;
    }
}
