package io.seawall.internal.read;

import io.seawall.CacheSettings;
import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.internal.local.Content;
import io.seawall.internal.support.Text;
import io.seawall.spi.Payload;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a cache's values into content and back. It runs users' code, so only callers' and loaders' threads use it. */
public final class Values<V> {
    private static final Duration LONGEST_TTL = Duration.ofDays(3650);

    private final CacheState cache;
    private final Codec<V> codec;
    private final boolean immutable;
    private final @Nullable Function<? super V, Duration> ttlOfValue;

    public Values(
            CacheState cache, Codec<V> codec, boolean immutable, @Nullable Function<? super V, Duration> ttlOfValue) {
        this.cache = cache;
        this.codec = codec;
        this.immutable = immutable;
        this.ttlOfValue = ttlOfValue;
    }

    Codec<V> codec() {
        return codec;
    }

    /** Returns an instance that the caller may have; throws if the content cannot be read. */
    @Nullable
    V decode(Content content) throws Exception {
        V shared = content.sharedInstance(codec);
        if (shared != null) {
            return shared;
        }
        V value = content.decode(codec);
        shareIfAllowed(content, value);
        return value;
    }

    /** Encodes a value that is to be stored, and gives it a TTL unless it is too big or its kind is not kept. */
    Encoded encode(@Nullable V value) {
        Content content = contentOf(value);
        int size = content.payload().bytes().length;
        if (size > cache.settings().maxValueSize()) {
            cache.counters().oversized(size, cache.settings().maxValueSize());
            return new Encoded(content, 0);
        }
        return new Encoded(content, ttlOf(value));
    }

    Content contentOf(@Nullable V value) {
        if (value == null) {
            return new Content(Payload.NULL);
        }
        try {
            Content content = new Content(Payload.of(codec.encode(value)));
            shareIfAllowed(content, value);
            return content;
        } catch (CodecException refusal) {
            throw refusal;
        } catch (Exception failure) {
            throw new CodecException(
                    "The codec of cache " + Text.quote(cache.name()) + " cannot encode a "
                            + value.getClass().getName() + ": " + failure,
                    failure);
        }
    }

    private long ttlOf(@Nullable V value) {
        if (value != null && ttlOfValue != null) {
            Duration own = ttlOfValue.apply(value);
            return own.isNegative() ? 0 : (own.compareTo(LONGEST_TTL) > 0 ? LONGEST_TTL : own).toNanos();
        }
        CacheSettings settings = cache.settings();
        long ttl = (value == null ? settings.nullTtl() : settings.ttl()).toNanos();
        double jitterShare =
                (double) settings.jitter().toNanos() / settings.ttl().toNanos();
        return ttl + (long) (ttl * jitterShare * cache.environment().random().nextDouble());
    }

    private void shareIfAllowed(Content content, @Nullable V value) {
        CacheSettings.Sharing sharing = cache.settings().shareValues();
        boolean allowed =
                sharing == CacheSettings.Sharing.BY_TYPE ? immutable : sharing == CacheSettings.Sharing.ALWAYS;
        if (allowed && value != null) {
            content.share(codec, value);
        }
    }
}
