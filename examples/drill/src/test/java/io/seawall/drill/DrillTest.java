package io.seawall.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import io.seawall.testing.RedisServer;
import io.seawall.testing.demo.Passwords;
import io.seawall.testing.load.LoadGenerator;
import io.seawall.testing.load.Traffic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrillTest {
    private static final String URL = "jdbc:h2:mem:users-own";
    private static final Round CACHE_ASIDE = Round.all().get(0);

    @AutoClose
    private final RedisServer server = RedisServer.start();

    @AutoClose
    private final RedisClient client = RedisClient.create(server.uri());

    @AutoClose
    private final LoadGenerator load = new LoadGenerator(100, Duration.ofMinutes(1));

    @AutoClose
    private Connection database;

    private RedisCommands<String, String> redis;
    private Path trace;

    @BeforeEach
    void setUpTheUsersServers(@TempDir Path folder) throws Exception {
        database = DriverManager.getConnection(URL);
        redis = client.connect().sync();
        redis.set("seawall-demo-of-someone-else", "kept");
        trace = Files.writeString(folder.resolve("t.csv"), "time_ms,key,op\n0,a,get\n1,b,get\n2,c,set\n");
    }

    @Test
    void playsEveryRequestCountsTheQueriesAndLeavesNothingBehind() throws Exception {
        Round mutex = Round.seawall(
                "mutex", Map.of("defaults.strategy", "mutex", "defaults.local", "none", "redis.timeout", "10s"));
        StringBuilder output = new StringBuilder();

        List<Outcome> outcomes = drill(output::append).run(List.of(CACHE_ASIDE, mutex));

        assertThat(outcomes).hasSize(2).allSatisfy(outcome -> {
            assertThat(outcome.traffic()).extracting(Traffic::completed).containsExactly(160L, 40L, 10L, 3L);
            assertThat(outcome.traffic()).extracting(Traffic::failed).containsOnly(0L);
            assertThat(outcome.catalogueQueries().total()).isEqualTo(2);
            assertThat(outcome.redisCommands()).isGreaterThan(Sale.PRICE_CHANGES);
        });
        assertThat(outcomes.get(1).saleQueries().peak()).isLessThanOrEqualTo(1);
        assertThat(outcomes.get(1).oldValues().count()).isZero();
        assertThat(output.toString()).contains("cache-aside   │", "mutex         │", "other clients'");
        assertThat(output.toString()).contains("the crowd began", "read 500 began", "all 4 nodes knew");
        assertThat(output.toString())
                .containsPattern("Redis killed +400 +0 ")
                .containsPattern("restarted empty +300 +0 ");
        assertThat(output.toString().lines()).allMatch(line -> line.length() <= 120);
        assertOnlyTheUsersDataIsLeft();
    }

    @Test
    void cleansUpWhenStopped() throws SQLException {
        Drill drill = drill(text -> {
            if (text.startsWith("Round 1")) {
                assertThat(redis.dbsize()).isGreaterThan(1);
                load.stop();
            }
        });

        assertThatThrownBy(() -> drill.run(List.of(CACHE_ASIDE))).isInstanceOf(CancellationException.class);

        assertOnlyTheUsersDataIsLeft();
    }

    private Drill drill(Consumer<String> out) {
        Options options = Options.parse(
                "--seconds=1", "--rate=200", "--redis=" + server.uri(), "--jdbc=" + URL, "--trace=" + trace);
        return new Drill(options, load, out, new Passwords());
    }

    private void assertOnlyTheUsersDataIsLeft() throws SQLException {
        assertThat(redis.keys("*")).containsExactly("seawall-demo-of-someone-else");
        try (ResultSet tables = database.getMetaData().getTables(null, "PUBLIC", "%", null)) {
            assertThat(tables.next()).isFalse();
        }
    }
}
