package io.seawall.internal.read;

import io.seawall.SeawallException;
import io.seawall.internal.local.Content;
import io.seawall.internal.local.Deadlines;
import org.jspecify.annotations.Nullable;

/** What a flight tells one of its callers. */
sealed interface Answer {

    /** There is no value to peek at, or the reload is someone else's. */
    Answer NOTHING = new Nothing();

    /** A value from the store; {@code reload} is set for the one caller that should now reload it. */
    record Stored(long valueId, Content content, Deadlines deadlines, boolean reload) implements Answer {}

    /** The result of this caller's own load. */
    record Loaded(@Nullable Object instance) implements Answer {}

    /** The result of another caller's load on this node. */
    record Shared(Content content) implements Answer {}

    record Failed(Throwable failure) implements Answer {}

    /** The caller has waited {@code max-wait}; a fallback may answer instead. */
    record TimedOut(SeawallException failure) implements Answer {}

    /** The type of {@link #NOTHING}. */
    record Nothing() implements Answer {}
}
