package io.seawall.spring.internal.observe;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.seawall.Health;
import io.seawall.Seawall;
import io.seawall.admin.NodeAdmin;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Binds a gauge for each kind of problem, and the meters of each cache as it is made. */
final class NodeMeters implements MeterBinder {
    private final Seawall node;

    NodeMeters(Seawall node) {
        this.node = node;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Health.Kind kind : Health.Kind.values()) {
            Gauge.builder("seawall.degraded", node, seawall -> has(seawall.health(), kind) ? 1 : 0)
                    .description("1 while this node has the problem, else 0")
                    .tag("problem", HealthReport.nameOf(kind))
                    .register(registry);
        }
        NodeAdmin view = node.admin();
        Set<String> bound = ConcurrentHashMap.newKeySet();
        view.forEachCache(name -> {
            if (bound.add(name)) {
                new CacheMeters(view, name).bindTo(registry);
            }
        });
    }

    private static boolean has(Health health, Health.Kind kind) {
        return health.problems().stream().anyMatch(problem -> problem.kind() == kind);
    }
}
