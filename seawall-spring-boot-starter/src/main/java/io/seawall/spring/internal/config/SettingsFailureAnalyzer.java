package io.seawall.spring.internal.config;

import io.seawall.SettingsException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows refused settings in place of a stack trace. */
final class SettingsFailureAnalyzer extends AbstractFailureAnalyzer<SettingsException> {

    @Override
    protected FailureAnalysis analyze(Throwable failure, SettingsException cause) {
        return new FailureAnalysis(
                cause.getMessage(),
                "Correct the application's configuration. Seawall's own settings go under \"seawall.\", as in"
                        + " seawall.defaults.ttl and seawall.caches.NAME.ttl.",
                cause);
    }
}
