package io.seawall.spring.internal.caching;

import io.seawall.Codec;
import io.seawall.admin.MixedCodecs;
import java.lang.reflect.Type;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;

/** The classes that this application's cached values may be made of. */
final class KnownTypes {
    private final MixedCodecs codecs;

    KnownTypes(BeanFactory beans) {
        this.codecs = MixedCodecs.trusting(TrustedPackages.of(beans));
    }

    /** Adds a type that a caller asks for. */
    void learn(Type type) {
        codecs.declare(type);
    }

    Codec<Object> codec(Type declared, Supplier<Type> usual, boolean readsAnyType) {
        return codecs.of(declared, usual, readsAnyType);
    }

    Codec<Object> versioned(Codec<Object> serializer) {
        return codecs.versioned(serializer);
    }
}
