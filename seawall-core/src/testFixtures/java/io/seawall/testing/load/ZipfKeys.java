package io.seawall.testing.load;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;

/** Draws keys from zero up, key {@code k} in proportion to {@code 1 / (k + 1)^exponent}. Not thread-safe. */
public final class ZipfKeys implements IntSupplier {
    private static final int MAX_KEYS = 10_000_000;

    private final double[] cumulativeWeights;
    private final SplittableRandom random;

    /** The same seed gives the same keys. */
    public ZipfKeys(int keys, double exponent, long seed) {
        if (keys < 1 || keys > MAX_KEYS) {
            throw new IllegalArgumentException("Zipf needs 1 to " + MAX_KEYS + " keys, not " + keys);
        }
        random = new SplittableRandom(seed);
        cumulativeWeights = new double[keys];
        double sum = 0;
        for (int key = 0; key < keys; key++) {
            sum += Math.pow(key + 1, -exponent);
            cumulativeWeights[key] = sum;
        }
    }

    @Override
    public int getAsInt() {
        double point = random.nextDouble(cumulativeWeights[cumulativeWeights.length - 1]);
        int found = Arrays.binarySearch(cumulativeWeights, point);
        return found >= 0 ? found : -found - 1;
    }
}
