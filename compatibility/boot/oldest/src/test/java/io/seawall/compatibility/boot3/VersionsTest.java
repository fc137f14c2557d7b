package io.seawall.compatibility.boot3;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.lettuce.core.RedisClient;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.core.SpringVersion;

/** The other tests here prove nothing if Maven has kept the versions that the starter was built against. */
final class VersionsTest {

    @Test
    void theOldestBootAndItsLibrariesAreWhatRuns() {
        assertThat(SpringBootVersion.getVersion()).startsWith("3.2.").isEqualTo(System.getProperty("boot.version"));
        assertThat(SpringVersion.getVersion()).startsWith("6.1.");
        assertThat(RedisClient.class.getPackage().getImplementationVersion()).startsWith("6.3.");
        assertThat(Caffeine.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath())
                .contains("3.1.");
    }
}
