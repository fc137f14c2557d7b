package io.seawall.applications.petclinic;

import static io.seawall.applications.Deployment.REDISSON;
import static io.seawall.applications.Deployment.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.applications.Deployment;
import io.seawall.applications.Deployment.Outcome;
import io.seawall.applications.petclinic.Clinic.Vet;
import io.seawall.applications.petclinic.Clinic.Vets;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;

class ClinicTest {
    private static final String[] PROPERTIES = {
        without(REDISSON),
        "spring.jpa.properties.hibernate.generate_statistics=true",
        "spring.jpa.properties.hibernate.cache.use_second_level_cache=false"
    };

    @Test
    void pagesOfEntitiesAreLoadedOnceForBothNodes() {
        Outcome outcome = Deployment.onBothCaches(nodes -> {
            ApplicationContext first = nodes.start(Clinic.class, PROPERTIES);
            ApplicationContext second = nodes.start(Clinic.class, PROPERTIES);
            List.of(Vet.of("Ada", "surgery", "dentistry"), Vet.of("Ben"), Vet.of("Cyd", "radiology"))
                    .forEach(first.getBean(Vets.class)::save);

            List<Object> seen = new ArrayList<>();
            for (ApplicationContext node : List.of(first, second, first)) {
                Vets vets = node.getBean(Vets.class);
                seen.add(describe(vets.findAll(PageRequest.of(0, 2, Sort.by("name")))));
                seen.add(describe(vets.findAll(PageRequest.of(1, 2, Sort.by("name")))));
                seen.add(vets.findAll().stream().map(Vet::describe).sorted().toList());
            }
            seen.add(List.of(queriesOf(first), queriesOf(second)));
            return seen;
        });

        assertThat(outcome.seen().get(3)).isEqualTo("[Ada[dentistry, surgery], Ben[]], page 0 of 2, name: ASC");
        assertThat(outcome.seen().get(9)).as("queries on each node").isEqualTo(List.of(4L, 0L));
        assertThat(outcome.protectedCaches()).isEqualTo(Set.of("vets"));
    }

    private static String describe(Page<Vet> page) {
        return page.map(Vet::describe).getContent() + ", page " + page.getNumber() + " of " + page.getTotalPages()
                + ", " + page.getSort();
    }

    private static long queriesOf(ApplicationContext node) {
        return node.getBean(EntityManagerFactory.class)
                .unwrap(SessionFactory.class)
                .getStatistics()
                .getQueryExecutionCount();
    }
}
