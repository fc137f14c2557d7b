package io.seawall.spring.internal.observe;

import io.seawall.Seawall;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;

/** A {@link HealthReport} for Spring Boot 3. */
final class Boot3HealthIndicator implements HealthIndicator {
    private final Seawall node;

    Boot3HealthIndicator(Seawall node) {
        this.node = node;
    }

    @Override
    public Health health() {
        HealthReport report = HealthReport.of(node);
        return Health.status(report.status()).withDetails(report.details()).build();
    }
}
