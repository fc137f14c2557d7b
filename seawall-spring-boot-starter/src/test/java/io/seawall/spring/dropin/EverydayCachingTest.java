package io.seawall.spring.dropin;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.Deployment.Loads;
import io.seawall.spring.dropin.SideBySide.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

class EverydayCachingTest {
    static class Names {
        private final Loads loads;

        Names(Loads loads) {
            this.loads = loads;
        }

        @Cacheable("name")
        public String find(long id, String stored) {
            return loads.counted(stored);
        }

        @CacheEvict("name")
        public void forget(long id, String stored) {}
    }

    @Test
    void oneNodeReadsAndEvictsWhatTheOtherLoaded() throws Exception {
        try (SideBySide both = new SideBySide(List.of(Names.class))) {
            Outcome outcome = both.same(nodes -> {
                Names here = nodes.first.getBean(Names.class);
                Names there = nodes.second.getBean(Names.class);
                List<String> seen = List.of(here.find(1, "tea"), there.find(1, "tea"));
                there.forget(1, "tea");
                return List.of(seen, here.find(1, "tea"));
            });
            assertThat(outcome).isEqualTo(new Outcome(List.of(List.of("tea", "tea"), "tea"), 2));
        }
    }
}
