package io.seawall.internal.value;

import io.seawall.CacheSettings;
import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.ReadOptions;
import io.seawall.admin.SafeText;
import io.seawall.internal.key.Tags;
import io.seawall.internal.stats.CacheCounters;
import io.seawall.spi.Payload;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Turns a cache's values into bytes and back. It runs users' code, so only callers' and loaders' threads use it. */
public record ValueMapper<K, V>(
        String cache,
        Supplier<CacheSettings> settings,
        CacheCounters counters,
        RandomGenerator random,
        Codec<V> codec,
        boolean immutable,
        BiFunction<? super K, ? super @Nullable V, @Nullable Duration> ttlOfEntry,
        @Nullable BiFunction<? super K, ? super V, ? extends Collection<String>> tagsOfEntry) {
    private static final Duration LONGEST_TTL = Duration.ofDays(3650);

    /** Returns an instance that the caller may have; throws if the bytes cannot be read. */
    public @Nullable V decode(EncodedValue encoded) throws Exception {
        V shared = encoded.sharedInstance(codec);
        if (shared != null) {
            return shared;
        }
        V copy = encoded.tryCopy(codec);
        if (copy != null) {
            return copy;
        }
        byte[] bytes = encoded.bytes(settings.get().maxValueSize());
        if (bytes == null) {
            return null;
        }
        V value = codec.decode(bytes);
        if (value != null
                && !shareIfAllowed(encoded, value)
                && settings.get().shareValues() != CacheSettings.Sharing.NEVER) {
            encoded.prepareCopies(codec, value, bytes);
        }
        return value;
    }

    /**
     * Encodes a value that is to be stored, and gives it a TTL unless it is too big or its kind is not kept.
     *
     * @param ttlOfCall wins over the cache's TTL, unless it is null
     */
    public Outcome.Loaded encode(
            K key, @Nullable V value, @Nullable Duration ttlOfCall, Collection<String> tagsOfCall) {
        List<String> tags = tagsOf(key, value, tagsOfCall);
        EncodedValue encoded = encodedOf(value, tags);
        if (tags.size() > Payload.MAX_TAGS) {
            counters.tooManyTags(tags.size());
            return new Outcome.Loaded(value, encoded, 0);
        }
        int size = encoded.payload().bytes().length;
        if (size > settings.get().maxValueSize()) {
            counters.oversized(size, settings.get().maxValueSize());
            return new Outcome.Loaded(value, encoded, 0);
        }
        return new Outcome.Loaded(value, encoded, ttlOf(key, value, ttlOfCall));
    }

    @SuppressWarnings("NullAway") // The function is told that it may get null.
    public List<String> tagsOf(K key, @Nullable V value, Collection<String> tagsOfCall) {
        Collection<String> ofCache;
        try {
            ofCache = tagsOfEntry == null ? null : tagsOfEntry.apply(key, value);
        } catch (NullPointerException failure) {
            // Most functions are written for values that exist, but one that needs only the key can tag an absence too.
            if (value != null) {
                throw failure;
            }
            ofCache = null;
        }
        return Tags.textsOf(ofCache == null ? List.of() : ofCache, tagsOfCall);
    }

    /**
     * Returns whether a read would give this value tags. If it was stored without any, as before a deploy that added
     * them, no tag could end it, and so that read must not take it.
     */
    public boolean needsTags(K key, @Nullable V value, ReadOptions<V> options) {
        try {
            Collection<String> ofCall = options.tagsOf(value);
            return (tagsOfEntry != null || !ofCall.isEmpty())
                    && !tagsOf(key, value, ofCall).isEmpty();
        } catch (RuntimeException leftToTheLoad) {
            return true;
        }
    }

    private EncodedValue encodedOf(@Nullable V value, List<String> tags) {
        if (value == null) {
            return new EncodedValue(Payload.NULL.withTags(tags));
        }
        try {
            EncodedValue encoded =
                    new EncodedValue(payloadOf(codec.encode(value)).withTags(tags));
            shareIfAllowed(encoded, value);
            return encoded;
        } catch (CodecException refusal) {
            throw counted(refusal);
        } catch (Exception | StackOverflowError failure) {
            throw counted(new CodecException(
                    "The codec of cache " + SafeText.quote(cache) + " cannot encode a "
                            + value.getClass().getName() + ": " + failure,
                    failure));
        }
    }

    /** A value over the limit stays as it is, so that {@link #encode} sees its size. */
    private Payload payloadOf(byte[] bytes) {
        CacheSettings current = settings.get();
        return bytes.length > current.compressionThreshold() && bytes.length <= current.maxValueSize()
                ? Compression.compress(bytes)
                : Payload.of(bytes);
    }

    private CodecException counted(CodecException refusal) {
        counters.unencodable(refusal);
        return refusal;
    }

    private long ttlOf(K key, @Nullable V value, @Nullable Duration ttlOfCall) {
        Duration own = ttlOfCall != null ? ttlOfCall : ttlOfEntry.apply(key, value);
        if (own != null) {
            return own.isNegative() ? 0 : (own.compareTo(LONGEST_TTL) > 0 ? LONGEST_TTL : own).toNanos();
        }
        CacheSettings current = settings.get();
        long ttl = (value == null ? current.nullTtl() : current.ttl()).toNanos();
        double jitterShare = (double) current.jitter().toNanos() / current.ttl().toNanos();
        return ttl + (long) (ttl * jitterShare * random.nextDouble());
    }

    private boolean shareIfAllowed(EncodedValue encoded, V value) {
        CacheSettings.Sharing sharing = settings.get().shareValues();
        boolean allowed =
                sharing == CacheSettings.Sharing.BY_TYPE ? immutable : sharing == CacheSettings.Sharing.ALWAYS;
        if (allowed) {
            encoded.share(codec, value);
        }
        return allowed;
    }
}
