package io.seawall.spring.values;

import static io.seawall.spring.values.Shapes.dtos;

import io.seawall.spring.dropin.Deployment.Loads;
import io.seawall.spring.values.Model.Card;
import io.seawall.spring.values.Model.Dto;
import io.seawall.spring.values.Model.NotSerializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** Values that Spring's Redis cache refuses. */
class UnserializableShapes {
    private final Loads loads;

    UnserializableShapes(Loads loads) {
        this.loads = loads;
    }

    @Cacheable("response")
    public ResponseEntity<Dto> response() {
        return loads.counted(ResponseEntity.status(201)
                .header("X-Shop", "north")
                .contentType(MediaType.APPLICATION_JSON)
                .body(Dto.of(1)));
    }

    @Cacheable("wildcardResponse")
    public ResponseEntity<?> wildcardResponse() {
        return loads.counted(ResponseEntity.status(299).body(Map.of("rows", dtos())));
    }

    @Cacheable("optionalField")
    public NotSerializable optionalField() {
        return loads.counted(new NotSerializable("a", Optional.of(Dto.of(1)), 1L));
    }

    @Cacheable("subclassInAPlainRecord")
    public NotSerializable subclassInAPlainRecord() {
        return loads.counted(new NotSerializable("a", Optional.empty(), new Card()));
    }

    @Cacheable("pageOfPlainRecords")
    public Page<NotSerializable> pageOfPlainRecords() {
        return loads.counted(new PageImpl<>(List.of(new NotSerializable("a", Optional.empty(), null))));
    }
}
