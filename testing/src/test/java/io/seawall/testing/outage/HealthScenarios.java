package io.seawall.testing.outage;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import io.seawall.Delivery;
import io.seawall.Health.Kind;
import io.seawall.SettingsException;
import io.seawall.testing.FaultProxy.Direction;
import io.seawall.testing.ProxiedConnection;
import java.util.List;
import java.util.Map;

/** Each problem shows with its cause, costs no read and no change, and goes with its cause. */
class HealthScenarios extends OutageTestBase {

    @Scenario
    void aFullRedisStillTakesInvalidations() {
        Node node = bystanderThatStoredTheRow();
        Node other = bystander();
        redis.commands().configSet("maxmemory-policy", "noeviction");
        redis.commands().configSet("maxmemory", "1");
        row.set("v2");

        assertThat(node.cache().invalidate(KEY)).isEqualTo(Delivery.DELIVERED);

        assertThat(other.cache().get(KEY)).isEqualTo("v2");
        assertThat(other.awaitProblem(Kind.STORE_REFUSING)).contains("maxmemory");
        redis.commands().configSet("maxmemory", "0");
        other.awaitHealthy();
    }

    @Scenario
    void aUserWithoutChannelsOrKeysStillInvalidatesAndClears() {
        Node other = bystanderThatStoredTheRow();
        redis.commands()
                .aclSetuser(
                        "app",
                        AclSetuserArgs.Builder.on()
                                .addPassword("hunter2")
                                .allKeys()
                                .allCommands()
                                .removeCommand(CommandType.KEYS)
                                .resetChannels());
        Node node = node(redis.uri().replace("//", "//app:hunter2@"), "redis.timeout=20s");
        await().until(() -> node.awaitProblem(Kind.NOTICES_LOST), why -> why.contains("NOPERM"));
        await().until(() -> node.problems(Kind.STORE_UNREACHABLE), List::isEmpty);

        assertThat(node.cache().invalidate(KEY)).isEqualTo(Delivery.DELIVERED);
        assertThat(other.cache().getIfPresent(KEY)).isNull();
        other.cache().put(KEY, "v2");
        assertThat(node.cache().clear()).isEqualTo(Delivery.DELIVERED);
        assertThat(other.cache().getIfPresent(KEY)).isNull();

        assertThat(node.seawall().health() + " " + logged()).doesNotContain("hunter2");
        redis.commands().aclSetuser("app", AclSetuserArgs.Builder.allChannels());
        node.awaitHealthy();
    }

    @Scenario
    void aSilentSubscriptionShowsAsLostMessagesAndHidesNoChange() {
        Node other = bystanderThatStoredTheRow();
        Node node = proxied("defaults.local=all");
        assertThat(node.cache().get(KEY)).isEqualTo("v1");
        List<ProxiedConnection> commands = proxy.commandConnections();
        // Later connections hang too, so the problem stays until it has been seen.
        proxy.hold(Direction.TO_CLIENT);
        commands.forEach(ProxiedConnection::release);
        row.set("v2");
        other.cache().invalidate(KEY);

        await().until(() -> node.cache().get(KEY), "v2"::equals);
        assertThat(node.awaitProblem(Kind.NOTICES_LOST)).contains("subscription");
        proxy.heal();
        node.awaitHealthy();
    }

    @Scenario
    void refusedSettingsShowUntilGoodOnesCome() {
        Node node = bystander();

        assertThatThrownBy(() -> node.seawall().reconfigure(Map.of("defaults.ttl", "soon")))
                .isInstanceOf(SettingsException.class);

        assertThat(node.awaitProblem(Kind.SETTINGS_NOT_APPLIED)).contains("defaults.ttl");
        node.seawall().reconfigure(Map.of());
        node.awaitHealthy();
    }
}
