package io.seawall.spring.internal.caching;

import io.seawall.CodecException;
import io.seawall.spring.internal.keys.Converters;
import io.seawall.spring.internal.keys.KeyTexts;
import io.seawall.spring.internal.keys.KeyTexts.CollectionKeys;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.ConversionService;

/** Names the entries of an application's caches, for the annotations, the {@code Cache} interface and preheating. */
public final class SpringKeys {
    private final KeyTexts texts = new KeyTexts();
    private final Map<String, CollectionKeys> declared = new ConcurrentHashMap<>();
    private final Map<ConversionService, Converters> converters = new ConcurrentHashMap<>();

    /**
     * Notes a method that fills a cache, under the name that its annotation has.
     *
     * @param argument the type of the parameter that is its whole key, if there is one
     */
    public void declare(String cache, @Nullable Class<?> argument) {
        boolean mayBeCollection = argument != null
                && (Collection.class.isAssignableFrom(argument) || argument.isAssignableFrom(Collection.class));
        String name = withoutTtl(cache);
        if (mayBeCollection) {
            declared.put(name, CollectionKeys.ARGUMENTS);
        } else {
            declared.putIfAbsent(name, CollectionKeys.EXPRESSIONS);
        }
        if (argument != null) {
            texts.declare(argument);
        }
    }

    /** Returns {@code user} for {@code user#30s}. */
    public static String withoutTtl(String cache) {
        return cache.replaceFirst("(?s)#.*", "");
    }

    /** Tells whether an argument of this type can be made from its text with nothing lost. */
    public boolean isWholeInItsText(Class<?> type) {
        return texts.isWholeInItsText(type);
    }

    /**
     * Returns the text of a key's entry, or null if it has no stable text and so no entry.
     *
     * @throws CodecException if Spring's cache refuses the key too
     */
    @Nullable
    String entryOf(Object key, CacheSetup setup) {
        String text = texts.textOf(key, convertersOf(setup), collectionsOf(setup));
        String prefix = setup.keyPrefix().get();
        return text == null || prefix.isEmpty() ? text : prefix + text;
    }

    /** Returns the texts of all entries that an eviction of this key removes, its own first. */
    List<String> evictedBy(Object key, CacheSetup setup) {
        List<String> all = texts.evictedBy(key, convertersOf(setup), collectionsOf(setup));
        String prefix = setup.keyPrefix().get();
        return prefix.isEmpty() ? all : all.stream().map(prefix::concat).toList();
    }

    /** Returns the key for a text that an operator gave, or throws {@link CodecException}. */
    <K> K keyOf(String text, Class<K> type, CacheSetup setup) {
        return texts.keyOf(text, type, convertersOf(setup), collectionsOf(setup));
    }

    private CollectionKeys collectionsOf(CacheSetup setup) {
        return declared.getOrDefault(setup.declaredName(), CollectionKeys.UNKNOWN);
    }

    private Converters convertersOf(CacheSetup setup) {
        ConversionService service = setup.keyConverters();
        if (service == null) {
            return Converters.NONE;
        }
        Converters known = converters.get(service);
        return known != null ? known : converters.computeIfAbsent(service, Converters::new);
    }
}
