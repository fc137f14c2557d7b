package io.seawall.internal.codec;

import io.seawall.Codec;
import io.seawall.DefaultCodecs;
import io.seawall.ValueType;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.TypeFactory;

/** Makes codecs that trust the same classes. */
public final class StandardCodecs implements DefaultCodecs {
    private static final int MAX_TYPES = 10_000;

    private final Map<Type, TypeCodec> byType = new ConcurrentHashMap<>();
    private final TrustedClasses trusted;
    private final JavaFormat java;

    // One for all types, as it is large. It keeps the classes that it meets, so it must not be static.
    private final JsonMapper mapper = JsonFormat.newMapper();
    private final JsonTypes jsonTypes = new JsonTypes(mapper);

    public StandardCodecs(Collection<String> packages) {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        this.trusted = new TrustedClasses(
                packages, context != null ? context : getClass().getClassLoader());
        this.java = new JavaFormat(trusted);
    }

    @Override
    public <V> Codec<V> of(ValueType<V> type) {
        return of(type.type());
    }

    @SuppressWarnings("unchecked") // What it decodes is checked as far as erasure allows.
    public <V> Codec<V> of(Type type) {
        return (Codec<V>) declare(type);
    }

    /** Returns the codec of a type that the application's code names, and trusts that type from now on. */
    TypeCodec declare(Type type) {
        TypeCodec codec = byType.get(type);
        if (codec == null) {
            trusted.declare(type);
            codec = codec(type.getTypeName(), mapper.constructType(type));
            if (byType.size() < MAX_TYPES) {
                byType.put(type, codec);
            }
        }
        return codec;
    }

    TypeCodec codec(String name, JavaType type) {
        return new TypeCodec(new DeclaredType(name, type), new JsonCodec(mapper, jsonTypes, type), java);
    }

    TrustedClasses trusted() {
        return trusted;
    }

    TypeFactory typeFactory() {
        return mapper.getTypeFactory();
    }
}
