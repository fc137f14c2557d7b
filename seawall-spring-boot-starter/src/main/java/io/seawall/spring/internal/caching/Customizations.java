package io.seawall.spring.internal.caching;

import io.seawall.admin.SafeText;
import java.lang.System.Logger.Level;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The application's customizers. They are read at first use, since they may depend on beans that use a cache manager. */
public final class Customizations {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private final Supplier<List<Customization>> beans;
    private volatile @Nullable Map<String, Customization> byCache;

    public Customizations(Supplier<List<Customization>> beans) {
        this.beans = beans;
    }

    /** Throws if the cache has a customizer that cannot take what this method caches. */
    public void check(String cache, Type valueType, String method) {
        of(cache).checkTakes(valueType, method);
    }

    /** Warns of each customizer that is for none of these caches, since that is usually a typo. */
    public void warnOfOthersThan(Collection<String> annotated) {
        Set<String> unused = new TreeSet<>(all().keySet());
        annotated.forEach(name -> unused.remove(SpringCaches.withoutTtl(name)));
        for (String cache : unused) {
            LOG.log(
                    Level.WARNING,
                    "A CacheCustomizer is for cache " + SafeText.quote(cache) + ", which no annotation names. Check"
                            + " the spelling, unless the application uses that cache through its CacheManager");
        }
    }

    public List<Customization> withFilters() {
        return all().values().stream().filter(each -> each.allKeys() != null).toList();
    }

    public List<String> cachesWithTags() {
        return all().values().stream()
                .filter(Customization::hasTags)
                .map(each -> SpringCaches.withoutTtl(each.cache()))
                .toList();
    }

    Customization of(String cache) {
        return all().getOrDefault(SpringCaches.withoutTtl(cache), Customization.NONE);
    }

    /** Takes no lock, because creating a bean may need one that another thread holds. */
    private Map<String, Customization> all() {
        Map<String, Customization> known = byCache;
        if (known == null) {
            known = new HashMap<>();
            for (Customization each : beans.get()) {
                if (known.put(SpringCaches.withoutTtl(each.cache()), each) != null) {
                    throw new IllegalStateException("Cache " + SafeText.quote(each.cache())
                            + " has more than one CacheCustomizer bean. Merge them into one");
                }
            }
            byCache = known;
        }
        return known;
    }
}
