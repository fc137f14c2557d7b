package io.seawall.spring.values;

import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

@Entity
public class Clinic implements Serializable {
    @Id
    long id;

    String name;

    @OneToMany(mappedBy = "clinic")
    @OrderBy("id")
    List<Vet> vets = new ArrayList<>();

    @ElementCollection
    Set<String> tags = new HashSet<>();

    public long getId() {
        return id;
    }

    public String getName() {
        return name;
    }
}
