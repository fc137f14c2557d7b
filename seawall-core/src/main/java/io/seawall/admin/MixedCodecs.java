package io.seawall.admin;

import io.seawall.Codec;
import io.seawall.DefaultCodecs;
import io.seawall.internal.codec.StandardMixedCodecs;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.function.Supplier;

/** Makes {@link DefaultCodecs default codecs} for caches that hold values of several types, as Spring's do. */
public interface MixedCodecs {

    /** Returns codecs that also trust these packages and those below them. Classes come from this thread's loader. */
    static MixedCodecs trusting(Collection<String> packages) {
        return new StandardMixedCodecs(packages);
    }

    /** Trusts a type that the application's code names. */
    void declare(Type type);

    /**
     * Returns a codec that writes a value of any type.
     *
     * @param declared the type that its callers expect
     * @param usual gives the type whose values the cache stores without a name, or {@code Object} if there is none
     * @param readsAnyType whether it also reads values that are not of the declared type
     */
    Codec<Object> of(Type declared, Supplier<Type> usual, boolean readsAnyType);

    /** Returns a codec that uses another, but refuses a value whose trusted classes had other fields when written. */
    Codec<Object> versioned(Codec<Object> codec);
}
