package io.seawall.benchmarks.hits;

import io.seawall.testing.load.ZipfKeys;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A ring of keys drawn beforehand, so that neither drawing nor boxing is measured. */
final class Keys {
    private static final int SIZE = 1 << 18;

    private final Long[] ring;
    private int next;

    private Keys(int count, IntSupplier draw) {
        Long[] boxed = LongStream.range(0, count).boxed().toArray(Long[]::new);
        ring = IntStream.generate(draw).limit(SIZE).mapToObj(key -> boxed[key]).toArray(Long[]::new);
    }

    static Keys zipf(int count, long seed) {
        return new Keys(count, new ZipfKeys(count, 1, seed));
    }

    static Keys uniform(int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return new Keys(count, () -> random.nextInt(count));
    }

    Long next() {
        return at(next++);
    }

    Long at(int turn) {
        return ring[turn & (SIZE - 1)];
    }
}
