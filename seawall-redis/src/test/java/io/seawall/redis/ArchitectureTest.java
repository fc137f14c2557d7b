package io.seawall.redis;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.seawall.redis");

    @Test
    void redisStoreIsTheOnlyClassOutsideInternal() {
        assertThat(MAIN.stream().map(JavaClass::getName))
                .filteredOn(name -> !name.startsWith("io.seawall.redis.internal.") && !name.endsWith("package-info"))
                .containsExactly(RedisStore.class.getName());
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.seawall.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void nothingUsesTheInternalsOfCore() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.seawall.internal..")
                .check(MAIN);
    }
}
