package io.seawall.spring.dropin.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.Control;
import io.seawall.spring.dropin.Deployment;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;

/** Caches are used while a node starts and while it shuts down. */
abstract class LifecycleCases extends Cases {
    private static final List<String> WHILE_RUNNING = List.of("closed event", "stop");
    private static final List<String> WHILE_DESTROYING = List.of("pre-destroy", "destroy");

    static class Sessions {
        @Cacheable("session")
        public String find(String key) {
            return "loaded";
        }

        @CachePut("session")
        public String save(String key) {
            return "saved";
        }

        @CacheEvict("session")
        public void forget(String key) {}
    }

    /** It does not depend on the cache manager, so Spring would destroy it after Seawall. */
    static class Leaver implements SmartLifecycle, DisposableBean {
        private final Sessions sessions;
        private final List<Object> failures = new ArrayList<>();
        private boolean running;

        Leaver(Sessions sessions) {
            this.sessions = sessions;
        }

        @EventListener(ContextClosedEvent.class)
        void closing() {
            leave("closed event");
        }

        @Override
        public void start() {
            running = true;
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        @Override
        public void stop() {
            running = false;
            leave("stop");
        }

        @PreDestroy
        void preDestroy() {
            leave("pre-destroy");
        }

        @Override
        public void destroy() {
            leave("destroy");
        }

        private void leave(String step) {
            try {
                sessions.forget("evicted at " + step);
                sessions.save("put at " + step);
                sessions.find("read at " + step);
            } catch (RuntimeException failure) {
                failures.add(step);
            }
        }
    }

    static class Starter {
        private final Sessions sessions;
        private final CacheManager manager;
        private final List<Object> seen = new ArrayList<>();

        Starter(Sessions sessions, CacheManager manager) {
            this.sessions = sessions;
            this.manager = manager;
        }

        @PostConstruct
        void start() {
            seen.add(manager.getCache("session").get("evicted at start", String.class));
            seen.add(manager.getCache("session").get("cached earlier").get());
            manager.getCache("session").evictIfPresent("evicted at start");
            manager.getCache("session").putIfAbsent("put at start", "saved");
            // Spring ignores the annotations until every bean exists.
            seen.add(sessions.find("put at start"));
        }
    }

    @Test
    void changesLandFromTheStartToTheEnd() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    nodes.first.getBean(Sessions.class).find("cached earlier");
                    for (String step : List.of("start", "closed event", "stop", "pre-destroy", "destroy")) {
                        cache(nodes.first, "session").put("evicted at " + step, "old");
                    }
                    Leaver leaver;
                    try (ConfigurableApplicationContext third =
                            nodes.start(List.of(Sessions.class, Leaver.class, Starter.class))) {
                        if (nodes == both.spring) {
                            Control.writeAtOnce(third);
                        }
                        leaver = third.getBean(Leaver.class);
                        seen.addAll(third.getBean(Starter.class).seen);
                    }
                    seen.add(stored(nodes, "session", "evicted at start"));
                    seen.add(stored(nodes, "session", "put at start"));
                    assertLanded(nodes, WHILE_RUNNING);
                    // Spring's connection factory has stopped by then, so its cache fails.
                    if (nodes == both.seawall) {
                        assertThat(leaver.failures).isEmpty();
                        assertLanded(nodes, WHILE_DESTROYING);
                    }
                },
                "old",
                "loaded",
                "loaded",
                "absent",
                "saved");
    }

    private static void assertLanded(Deployment nodes, List<String> steps) {
        for (String step : steps) {
            assertThat(List.of(
                            stored(nodes, "session", "evicted at " + step),
                            stored(nodes, "session", "put at " + step),
                            stored(nodes, "session", "read at " + step)))
                    .as(step)
                    .containsExactly("absent", "saved", "loaded");
        }
    }
}
