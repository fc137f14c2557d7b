package io.seawall.internal.value;

import io.seawall.SeawallException;
import org.jspecify.annotations.Nullable;

/** Jackson 3 shares its annotations with Jackson 2, so an application's own Jackson can hold them back. */
public final class JacksonVersion {
    private static final String NEWEST_NEEDED = "com.fasterxml.jackson.annotation.JsonSerializeAs";

    private JacksonVersion() {}

    /** Fails now, with the fix, where the first value would fail with a linkage error. */
    public static void check(@Nullable ClassLoader loader) {
        try {
            Class.forName(NEWEST_NEEDED, false, loader);
        } catch (ClassNotFoundException tooOld) {
            throw new SeawallException(
                    "Seawall needs com.fasterxml.jackson.core:jackson-annotations 2.21 or later,"
                            + " and the class path has an older one. Raise that dependency; under Spring Boot, set the build"
                            + " property jackson-bom.version to 2.21.4, or move to Boot 3.5.16 or later.",
                    tooOld);
        }
    }
}
