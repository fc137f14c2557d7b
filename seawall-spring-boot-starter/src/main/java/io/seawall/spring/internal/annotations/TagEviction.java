package io.seawall.spring.internal.annotations;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@code @EvictTags} of one call. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record TagEviction(MethodTags tags, Object target, Object[] arguments) {
    void forEachTag(@Nullable Object result, Consumer<String> evict) {
        tags.forEachEvicted(target, arguments, result, evict);
    }
}
