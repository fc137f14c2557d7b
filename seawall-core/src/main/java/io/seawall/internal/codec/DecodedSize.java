package io.seawall.internal.codec;

/** Estimates from a value's bytes how much heap its instance or its {@link Template} takes, without decoding it. */
public final class DecodedSize {
    /** A short string, a number or a list, with the reference to it. */
    private static final int PER_OBJECT = 48;

    /** Between a field, which takes nothing more, and a map's entry. */
    private static final int PER_NAME = 12;

    private static final int PER_BINARY_BYTE = 3;

    /** A longer text is judged by this many bytes, in runs that are spread over it. */
    private static final int SAMPLE = 4096;

    private static final int RUN = 256;

    private DecodedSize() {}

    public static long estimate(byte[] bytes) {
        if (bytes.length == 0) {
            return 0;
        } else if (JavaFormat.isFormOf(bytes)) {
            return (long) PER_BINARY_BYTE * bytes.length;
        }
        long stride = Math.max(RUN, bytes.length / (SAMPLE / RUN));
        long sampled = 0;
        long extra = 0;
        for (long start = 0; start < bytes.length; start += stride) {
            int end = (int) Math.min(bytes.length, start + RUN);
            for (int i = (int) start; i < end; i++) {
                byte next = bytes[i];
                extra += next == ',' || next == '[' || next == '{' ? PER_OBJECT : next == ':' ? PER_NAME : 0;
            }
            sampled += end - start;
        }
        return bytes.length + PER_OBJECT + extra * bytes.length / sampled;
    }
}
