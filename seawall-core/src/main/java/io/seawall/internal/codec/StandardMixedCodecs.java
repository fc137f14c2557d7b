package io.seawall.internal.codec;

import io.seawall.Codec;
import io.seawall.IncompatibleValueException;
import io.seawall.admin.CopyableCodec;
import io.seawall.admin.MixedCodecs;
import io.seawall.admin.SafeText;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.function.Supplier;

/** Stores JSON of a cache's usual type as it is, and other JSON with its type's name. The binary form needs no name. */
public final class StandardMixedCodecs implements MixedCodecs {
    private final TrustedClasses trusted;
    private final NamedTypes types;
    private final TypeCodec anything;

    public StandardMixedCodecs(Collection<String> packages) {
        StandardCodecs codecs = new StandardCodecs(packages);
        this.trusted = codecs.trusted();
        this.types = new NamedTypes(codecs);
        this.anything = types.declare(Object.class);
    }

    @Override
    public void declare(Type type) {
        types.declare(type);
    }

    @Override
    public Codec<Object> of(Type declared, Supplier<Type> usual, boolean readsAnyType) {
        TypeCodec own = types.declare(declared);
        return new Mixed(declared, own, usual, readsAnyType ? anything : own);
    }

    @Override
    public Codec<Object> versioned(Codec<Object> codec) {
        return new VersionedCodec(codec, trusted);
    }

    private final class Mixed implements CopyableCodec<Object> {
        private final Type type;
        private final TypeCodec declared;
        private final Supplier<Type> usual;
        private final TypeCodec accepted;

        Mixed(Type type, TypeCodec declared, Supplier<Type> usual, TypeCodec accepted) {
            this.type = type;
            this.declared = declared;
            this.usual = usual;
            this.accepted = accepted;
        }

        @Override
        public boolean allowsCopies(byte[] bytes) {
            return accepted.allowsCopies(bytes);
        }

        @Override
        public byte[] encode(Object value) {
            TypeCodec codec = declared.type().isInstance(value) ? declared : anything;
            byte[] json = codec.json().encodeIfFaithful(value);
            if (json != null) {
                boolean isUsual = !codec.type().isObject()
                        && usualCodec().type().name().equals(codec.type().name());
                return isUsual ? json : new NamedJson(codec.type().name(), json).toBytes();
            }
            NamedJson asItsOwnType = types.encodeIfFaithful(value);
            return asItsOwnType != null && fits(asItsOwnType.type(), codec)
                    ? asItsOwnType.toBytes()
                    : codec.java().encode(value, codec.type());
        }

        @Override
        public Object decode(byte[] bytes) throws IOException {
            if (JavaFormat.isFormOf(bytes)) {
                return accepted.decode(bytes);
            } else if (!NamedJson.isFormOf(bytes)) {
                return read(unnamedCodec(), bytes);
            }
            NamedJson named = NamedJson.parse(bytes);
            TypeCodec codec = types.find(named.type());
            if (codec == null) {
                throw new IncompatibleValueException(
                        "This node lacks the type " + SafeText.quote(named.type())
                                + ", or has not written it and does not trust its package",
                        null);
            }
            return read(codec, named.json());
        }

        /** A list of maps may be declared as a list of beans, and its own method must still read it. */
        private boolean fits(String name, TypeCodec reader) {
            TypeCodec named = types.find(name);
            return named != null && reader.type().fits(named.type().signature(), trusted);
        }

        private Object read(TypeCodec codec, byte[] json) throws IOException {
            Object value = accepted.type().fits(codec.type().signature(), trusted)
                    ? codec.json().decode(json)
                    : null;
            if (value == null || !accepted.type().isInstance(value)) {
                throw new IncompatibleValueException(
                        "The stored value is a " + codec.type().name() + ", not a "
                                + accepted.type().name(),
                        null);
            }
            return value;
        }

        private TypeCodec unnamedCodec() {
            TypeCodec usualCodec = usualCodec();
            TypeCodec codec = usualCodec.type().isObject() ? declared : usualCodec;
            if (codec.type().isObject()) {
                throw new IncompatibleValueException(
                        "The value does not name its type; ask for it with Cache.get(key, type)", null);
            }
            return codec;
        }

        private TypeCodec usualCodec() {
            Type now = usual.get();
            return now.equals(type) ? declared : types.declare(now);
        }
    }
}
