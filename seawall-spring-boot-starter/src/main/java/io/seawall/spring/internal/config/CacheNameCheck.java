package io.seawall.spring.internal.config;

import io.seawall.Seawall;
import io.seawall.internal.NodeView;
import io.seawall.internal.support.Text;
import java.lang.System.Logger.Level;
import java.util.Set;

/** Points out settings that name no cache. They are not refused, since a cache may be made at any time. */
public final class CacheNameCheck {
    private static final System.Logger LOG = System.getLogger("io.seawall");

    private CacheNameCheck() {}

    public static void run(Seawall node) {
        NodeView view = NodeView.of(node);
        Set<String> caches = view.cacheNames();
        for (String name : view.cacheNamesInSettings()) {
            if (caches.stream().noneMatch(name::equalsIgnoreCase)) {
                LOG.log(
                        Level.WARNING,
                        "There are settings for cache " + Text.quote(name)
                                + ", but no such cache so far. Check its spelling against "
                                + caches.stream().limit(20).map(Text::quote).toList());
            }
        }
    }
}
