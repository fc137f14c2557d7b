package io.seawall.spring.internal.config;

import io.seawall.Seawall;
import io.seawall.SettingsException;
import java.lang.System.Logger.Level;
import java.util.Set;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.GenericApplicationListener;
import org.springframework.core.ResolvableType;

/** Reads the settings again when a configuration centre has changed the environment. It depends on none of them. */
public final class SettingsRefresher implements GenericApplicationListener {
    private static final System.Logger LOG = System.getLogger("io.seawall");
    private static final String NACOS_EVENT = "com.alibaba.cloud.nacos.refresh.NacosConfigRefreshEvent";
    private static final Set<String> EVENTS = Set.of(
            NACOS_EVENT,
            "org.springframework.cloud.context.environment.EnvironmentChangeEvent",
            "com.ctrip.framework.apollo.spring.events.ApolloConfigChangeEvent");

    private final ConfigurableApplicationContext application;
    private final EnvironmentSettings settings;
    private final Seawall node;
    private final boolean ownNode;
    private boolean givenSettings;

    /** Takes whether the application has built the node. That one is given the environment's settings now. */
    public SettingsRefresher(ConfigurableApplicationContext application, Seawall node, boolean ownNode) {
        this.application = application;
        this.settings = new EnvironmentSettings(application.getEnvironment());
        this.node = node;
        this.ownNode = ownNode;
        if (ownNode) {
            apply();
        }
    }

    @Override
    public boolean supportsEventType(ResolvableType type) {
        return EVENTS.contains(type.toClass().getName());
    }

    @Override
    public synchronized void onApplicationEvent(ApplicationEvent event) {
        try {
            // Any other change in Nacos arrives as Spring Cloud's event, once it is in the environment.
            if (!event.getClass().getName().equals(NACOS_EVENT)
                    || EmptiedNacosDocuments.dropSettings(
                            event, application, application.getEnvironment().getPropertySources())) {
                apply();
            }
        } catch (SettingsException refusal) {
            LOG.log(Level.ERROR, "Seawall keeps its last good settings. " + refusal.getMessage());
        } catch (RuntimeException failure) {
            // Thrown on, it would keep the change from the application's other listeners.
            LOG.log(Level.ERROR, "Seawall could not read the changed settings, and keeps its last good ones", failure);
        }
    }

    private synchronized void apply() {
        if (!ownNode) {
            settings.applyTo(node);
        } else if (givenSettings || !settings.isEmpty()) {
            // Until then the live settings are the application's.
            givenSettings = true;
            settings.applyToOwn(node);
        }
    }
}
