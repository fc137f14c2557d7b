package io.seawall.applications.petclinic;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.MappedSuperclass;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Shaped like spring-petclinic: a Spring Data repository caches pages of entities, with a {@link Pageable} as the key. */
@EnableCaching
@EnableAutoConfiguration
@EnableJpaRepositories(considerNestedRepositories = true)
class Clinic {
    @MappedSuperclass
    static class Named implements Serializable {
        @Id
        @GeneratedValue
        Integer id;

        String name;
    }

    @Entity(name = "Specialty")
    static class Specialty extends Named {}

    @Entity(name = "Vet")
    static class Vet extends Named {
        @ManyToMany(fetch = FetchType.EAGER, cascade = CascadeType.PERSIST)
        Set<Specialty> specialties = new HashSet<>();

        static Vet of(String name, String... specialties) {
            Vet vet = new Vet();
            vet.name = name;
            for (String each : specialties) {
                Specialty specialty = new Specialty();
                specialty.name = each;
                vet.specialties.add(specialty);
            }
            return vet;
        }

        String describe() {
            List<String> names =
                    specialties.stream().map(each -> each.name).sorted().toList();
            return name + names;
        }
    }

    interface Vets extends Repository<Vet, Integer> {
        @Transactional(readOnly = true)
        @Cacheable("vets")
        Collection<Vet> findAll();

        @Transactional(readOnly = true)
        @Cacheable("vets")
        Page<Vet> findAll(Pageable page);

        Vet save(Vet vet);
    }
}
