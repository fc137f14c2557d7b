package io.seawall.spring.internal.observe;

import io.seawall.Seawall;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** A {@link HealthReport} for Spring Boot 4. */
final class Boot4HealthIndicator implements HealthIndicator {
    private final Seawall node;

    Boot4HealthIndicator(Seawall node) {
        this.node = node;
    }

    @Override
    public Health health() {
        HealthReport report = HealthReport.of(node);
        return Health.status(report.status()).withDetails(report.details()).build();
    }
}
