package io.seawall.spring.internal.config;

import io.seawall.Seawall;
import io.seawall.admin.NodeAdmin;
import io.seawall.admin.SafeText;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.TreeSet;

/** Points out settings that name no cache. They are not refused, since a cache may be made at any time. */
public final class CacheNameCheck {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private CacheNameCheck() {}

    /** Takes the names in the annotations, since a tenant's cache is made only when it is used. */
    public static void run(Seawall node, Set<String> declared) {
        NodeAdmin view = node.admin();
        Set<String> caches = new TreeSet<>(view.cacheNames());
        caches.addAll(declared);
        for (String name : view.cacheNamesInSettings()) {
            if (caches.stream().noneMatch(name::equalsIgnoreCase)) {
                LOG.log(
                        Level.WARNING,
                        "There are settings for cache " + SafeText.quote(name)
                                + ", but no such cache so far. Check its spelling against "
                                + caches.stream().limit(20).map(SafeText::quote).toList());
            }
        }
    }
}
