package io.seawall.spring.values;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.io.Serializable;

@Entity
public class Vet implements Serializable {
    @Id
    long id;

    @ManyToOne(fetch = FetchType.LAZY)
    Clinic clinic;

    public long getId() {
        return id;
    }
}
