package io.seawall.internal.copy;

import io.seawall.spi.Entry;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * Picks the hits on a copy that count towards its key's heat. A copy that is seldom read counts every hit. A busy one
 * counts only a sample, so that threads do not contend for a counter. It is a superclass to save each hit a pointer read.
 */
public abstract sealed class SampledReads permits LocalCopy {
    // After this many samples the sampling rate is halved. It is raised again about once a second.
    private static final int CLOSELY = 16;
    private static final int ROUGHLY = 2;
    private static final int MOST_READS_PER_SAMPLE = 1 << 16;
    private static final long RAISE_EVERY = Duration.ofMillis(800).toNanos();

    // Racy on purpose: any value of them gives an unbiased count, and a hit writes them only when it is sampled.
    private int readsPerSample = 1;
    private int samples;
    private int roughBelow;
    private long raiseAt = Entry.NEVER;

    /** Returns how many reads this one should count for, mostly zero. */
    public final int sampleRead(RandomGenerator random) {
        int weight = readsPerSample;
        if (weight > 1 && (random.nextLong() & (weight - 1)) != 0) {
            return 0;
        }
        if (++samples >= samplesPerDoubling()) {
            samples = 0;
            readsPerSample = Math.min(2 * weight, MOST_READS_PER_SAMPLE);
        }
        return weight;
    }

    /** Lets samples stand for up to this many reads each sooner, which makes a rougher count and a cheaper hit. */
    final void countRoughlyUpTo(long reads) {
        roughBelow = (int) Math.min(reads, MOST_READS_PER_SAMPLE + 1);
    }

    /** Lets the rate recover, in case the copy is read less than it was. */
    final void sampleMoreOften(long now) {
        if (now >= raiseAt) {
            raiseAt = now + RAISE_EVERY;
            readsPerSample = Math.max(1, readsPerSample / (samples < samplesPerDoubling() / 4 ? 4 : 2));
            samples = 0;
        }
    }

    private int samplesPerDoubling() {
        return readsPerSample < roughBelow ? ROUGHLY : CLOSELY;
    }
}
