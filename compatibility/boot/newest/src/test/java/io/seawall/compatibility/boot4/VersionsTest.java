package io.seawall.compatibility.boot4;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.RedisClient;
import io.netty.util.Version;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.core.SpringVersion;

/** The other tests here prove nothing if Maven has kept the versions that the starter was built against. */
final class VersionsTest {

    @Test
    void bootFourIsWhatRuns() {
        assertThat(SpringBootVersion.getVersion()).startsWith("4.").isEqualTo(System.getProperty("boot.version"));
        assertThat(SpringVersion.getVersion()).startsWith("7.");
    }

    @Test
    void lettuceAndNettyAreThoseOfBootFour() {
        assertThat(RedisClient.class.getPackage().getImplementationVersion()).startsWith("7.");
        assertThat(Version.identify().values())
                .isNotEmpty()
                .allSatisfy(module -> assertThat(module.artifactVersion()).startsWith("4.2."));
    }
}
