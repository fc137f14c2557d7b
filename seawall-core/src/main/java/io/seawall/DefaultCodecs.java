package io.seawall;

import io.seawall.internal.codec.StandardCodecs;
import java.util.Collection;

/**
 * Makes the codec that a cache has unless it is given another. A node has its own; make one to wrap that codec.
 *
 * <p>A value is stored as JSON if that gives it back unchanged, and else by Java serialization, which here also takes
 * plain classes that are not {@code Serializable}. Stored bytes can name only these classes:
 *
 * <ul>
 *   <li>the declared types, the types of their fields and so on, and their subtypes in the same packages;
 *   <li>the JDK's value and collection classes, and those of a few data libraries;
 *   <li>classes in the trusted packages, and the serializable types of their data;
 *   <li>classes that one of these codecs has itself written.
 * </ul>
 */
public interface DefaultCodecs {
    /** Returns codecs that also trust these packages and those below them. Classes come from this thread's loader. */
    static DefaultCodecs trusting(Collection<String> packages) {
        return new StandardCodecs(packages);
    }

    /** Returns a codec that throws {@link CodecException} for a value that would not come back whole. */
    <V> Codec<V> of(ValueType<V> type);
}
