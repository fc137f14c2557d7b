package io.seawall.internal.copy;

/**
 * What a node knew just before it asked the store or the origin about a key. The answer is no younger than this.
 *
 * @param time when it asked
 * @param slot where the key's changes are recorded
 * @param lastChange the last one that it knew of then
 */
public record ChangeSnapshot(long time, int slot, long lastChange) {

    /** Returns whether the node knew of a change that an answer asked for at that moment may have missed. */
    public boolean knowsOfChangeSince(long moment) {
        return lastChange != 0 && lastChange >= moment;
    }
}
