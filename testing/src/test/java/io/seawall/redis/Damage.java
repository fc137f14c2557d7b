package io.seawall.redis;

import java.io.ByteArrayOutputStream;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;

/** One way for stored bytes to go bad. The result may happen to equal the original. */
record Damage(Kind kind, int position, List<Byte> noise) {
    enum Kind {
        FLIP_BIT,
        OVERWRITE,
        INSERT,
        CUT_OUT,
        TRUNCATE,
        REPLACE
    }

    static Arbitrary<Damage> any() {
        Arbitrary<Byte> noise = Arbitraries.oneOf(
                Arbitraries.bytes(),
                Arbitraries.of('0', '9', ':', '%', '"', '{', '-').map(c -> (byte) c.charValue()));
        return Combinators.combine(
                        Arbitraries.of(Kind.class),
                        Arbitraries.integers().between(0, 9_999).withDistribution(RandomDistribution.uniform()),
                        noise.list().ofMinSize(1).ofMaxSize(12))
                .as(Damage::new);
    }

    byte[] applyTo(byte[] bytes) {
        int at = position % bytes.length;
        int end = Math.min(bytes.length, at + noise.size());
        return switch (kind) {
            case FLIP_BIT -> splice(bytes, at, at + 1, List.of((byte) (bytes[at] ^ (1 << (noise.get(0) & 7)))));
            case OVERWRITE -> splice(bytes, at, end, noise);
            case INSERT -> splice(bytes, at, at, noise);
            case CUT_OUT -> splice(bytes, at, end, List.of());
            case TRUNCATE -> splice(bytes, at, bytes.length, List.of());
            case REPLACE -> splice(bytes, 0, bytes.length, noise);
        };
    }

    private static byte[] splice(byte[] bytes, int from, int to, List<Byte> middle) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(bytes, 0, from);
        middle.forEach(out::write);
        out.write(bytes, to, bytes.length - to);
        return out.toByteArray();
    }
}
