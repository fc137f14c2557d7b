package io.seawall.spring.internal.config;

import io.seawall.Seawall;
import io.seawall.SettingsException;
import java.lang.System.Logger.Level;
import java.util.Set;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.core.ResolvableType;

/** Reads the settings again when a configuration centre has changed the environment. It depends on none of them. */
public final class SettingsRefresher implements GenericApplicationListener {
    private static final System.Logger LOG = System.getLogger("io.seawall");
    private static final Set<String> EVENTS = Set.of(
            "org.springframework.cloud.context.environment.EnvironmentChangeEvent",
            "com.ctrip.framework.apollo.spring.events.ApolloConfigChangeEvent");

    private final EnvironmentSettings settings;
    private final Seawall node;

    public SettingsRefresher(EnvironmentSettings settings, Seawall node) {
        this.settings = settings;
        this.node = node;
    }

    @Override
    public boolean supportsEventType(ResolvableType type) {
        return EVENTS.contains(type.toClass().getName());
    }

    @Override
    public synchronized void onApplicationEvent(ApplicationEvent event) {
        try {
            settings.applyTo(node);
        } catch (SettingsException refusal) {
            LOG.log(Level.ERROR, "Seawall keeps its last good settings. " + refusal.getMessage());
        }
    }
}
