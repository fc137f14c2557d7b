package io.seawall.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisURI;
import io.seawall.SettingsException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisUrisTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "redis://localhost | localhost:6379",
                "' REDIS://:secret@localhost:7000/2 ' | localhost:7000",
                "rediss://user:se@cret@localhost:7000 | localhost:7000",
                "redis://:secret@shop_redis:7000 | shop_redis:7000",
                "redis://:se,cret@one:7000, two_b:7001,[::1] | one:7000,two_b:7001,[::1]:6379",
                "redis-sentinel://one:26379, two:26379?sentinelPassword=secret#shop | Sentinel master shop",
                "redis://[::1]:7000 | [::1]:7000",
                "redis-sentinel://:secret@one:26379,two:26379#shop | Sentinel master shop"
            })
    void aStoreNamesItsServerAndNotItsPassword(String uri, String name) {
        assertThat(RedisStore.connect(uri)).hasToString("RedisStore[" + name + "]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | must start with",
                "localhost:6379 | must start with",
                "http://:secret@localhost | must start with",
                "redis:// | no host",
                "redis://:secret word@localhost | percent-encoded",
                "redis://:secret/1@localhost | %2F",
                "redis://secret:12#3@localhost | %23",
                "redis://:secret | each host",
                "redis://:secret@localhost:port | number as its port",
                "redis://:secret@one:7000, | host",
                "redis://:secret@one:7000,two:port | number as its port",
                "redis-sentinel://one:26379#shop?sentinelPassword=secret | before the #",
                "redis-sentinel://one:26379#shop&sentinelPassword=secret | before the #",
                "redis-sentinel://one:26379?sentinelPassword=secret@1#shop | %40",
                "redis://:secret@localhost:70000 | port",
                "redis://:secret@localhost/first | database number",
                "redis-sentinel://:secret@localhost:26379 | master name"
            })
    void aBadUriIsRefusedWithItsFaultAndWithoutItsPassword(String uri, String fault) {
        assertThatThrownBy(() -> RedisStore.connect(uri))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(fault)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void theCallersUriIsLeftAlone() {
        RedisURI uri = RedisURI.create("redis-sentinel://localhost:26379?timeout=60s#shop");

        RedisStore.connect(uri);

        assertThat(uri.getTimeout()).isEqualTo(Duration.ofMinutes(1));
        assertThat(uri.getSentinels().get(0).getTimeout()).isEqualTo(Duration.ofMinutes(1));
    }
}
