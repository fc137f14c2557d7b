package io.seawall.internal.value;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.SeawallException;
import org.junit.jupiter.api.Test;

class JacksonVersionTest {
    @Test
    void annotationsThatAreTooOldAreNamedWithTheFix() {
        assertThatThrownBy(() -> JacksonVersion.check(ClassLoader.getPlatformClassLoader()))
                .isInstanceOf(SeawallException.class)
                .hasMessageContainingAll("jackson-annotations 2.21", "jackson-bom.version");
    }
}
