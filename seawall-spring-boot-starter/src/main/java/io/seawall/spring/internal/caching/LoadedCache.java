package io.seawall.spring.internal.caching;

import io.seawall.CodecException;
import io.seawall.KeyCodec;
import io.seawall.Loader;
import io.seawall.PreheatReport;
import io.seawall.SeawallCache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of Spring's caches with a loader, for preheating and pinned keys. It names entries as the annotations do. */
public final class LoadedCache<K> {
    private final SpringCache spring;
    private final Function<K, Object> springKeyOf;
    private final SeawallCache<Key<K>, Object> cache;

    /** The engine asks for a value's tags on the thread that has just loaded it. */
    @SuppressWarnings("ThreadLocalUsage") // One for each cache.
    private final ThreadLocal<@Nullable Collection<String>> tagsOfLoad = new ThreadLocal<>();

    /** A loaded value, and the tags that its method gives it. */
    public record Tagged(@Nullable Object value, Collection<String> tags) {}

    /**
     * A key under its three names. Two are equal if they name the same entry.
     *
     * @param argument what the loader takes
     * @param springKey what the annotation makes of that
     */
    public record Key<K>(K argument, Object springKey, String text) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Key<?> key && text.equals(key.text);
        }

        @Override
        public int hashCode() {
            return text.hashCode();
        }
    }

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    public LoadedCache(
            SpringCache spring, Class<K> keyType, Function<K, Object> springKeyOf, Loader<Key<K>, Tagged> loader) {
        this.spring = spring;
        this.springKeyOf = springKeyOf;
        KeyCodec<Key<K>> codec = new KeyCodec<>() {
            @Override
            public String text(Key<K> key) {
                return key.text;
            }

            @Override
            public Key<K> parse(String text) {
                return keyOf(spring.owner().keys.keyOf(text, keyType, spring.setup()));
            }
        };
        this.cache = spring.builder((Class<Key<K>>) (Class<?>) Key.class)
                .keyCodec(codec)
                .ttlOfEntry((key, value) -> spring.ttlOf(key.springKey, value))
                .tags(this::tagsOf)
                .build(key -> {
                    Tagged loaded = Objects.requireNonNull(loader.load(key));
                    tagsOfLoad.set(loaded.tags);
                    return loaded.value;
                });
    }

    /** Loads these keys on this thread. The report names keys by their text, which shows no secret. */
    public PreheatReport<String> preheat(Collection<? extends K> arguments) {
        Map<String, Throwable> failures = new LinkedHashMap<>();
        List<Key<K>> keys = new ArrayList<>(arguments.size());
        int position = 0;
        for (K argument : arguments) {
            position++;
            try {
                keys.add(keyOf(argument));
            } catch (RuntimeException noText) {
                failures.put("number " + position + " of the list", noText);
            }
        }
        PreheatReport<Key<K>> report = cache.preheat(keys);
        int total = report.total() + failures.size();
        report.failures().forEach((key, failure) -> failures.put(key.text, failure));
        return new PreheatReport<>(total, total, failures);
    }

    private Collection<String> tagsOf(Key<K> key, @Nullable Object value) {
        List<String> tags = new ArrayList<>(Objects.requireNonNullElse(tagsOfLoad.get(), List.of()));
        tagsOfLoad.remove();
        tags.addAll(spring.customization().tagsOf(key.springKey, value));
        return tags;
    }

    private Key<K> keyOf(K argument) {
        Object springKey = springKeyOf.apply(argument);
        String text = spring.textOf(springKey);
        if (text == null) {
            throw new CodecException("A " + argument.getClass().getName()
                    + " has no stable text, so calls with it are never cached. Give it equals and toString.");
        }
        return new Key<>(argument, springKey, text);
    }
}
