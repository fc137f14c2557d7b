package io.seawall.redis.internal.topology;

import static io.lettuce.core.protocol.CommandType.SENTINEL;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.seawall.Health;
import io.seawall.SeawallException;
import io.seawall.redis.internal.connection.Client;
import io.seawall.redis.internal.connection.Connection;
import io.seawall.redis.internal.connection.Futures;
import io.seawall.redis.internal.connection.Reconnector;
import io.seawall.redis.internal.connection.RedisUris;
import io.seawall.spi.StoreContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Asks every Sentinel for the primary once a second, and trusts the one that knows of the latest failover. Nothing else
 * shows a failover that leaves the old primary running. Its state changes only on the maintenance thread.
 */
final class Sentinels {
    private static final Duration POLL = Duration.ofSeconds(1);

    /** Sentinels that were set up again count failovers from zero, so an answer that none repeats must expire. */
    private static final long ANSWER_TRUSTED_FOR = Duration.ofSeconds(5).toNanos();

    private final Client client;
    private final RedisURI uri;
    private final StoreContext node;
    private final Runnable onNewPrimary;
    private final List<Watch> watches;
    private final CompletableFuture<Void> firstAnswer = new CompletableFuture<>();
    private @Nullable Answer accepted;

    private record Answer(String host, int port, long epoch, long time) {}

    Sentinels(Client client, RedisURI uri, StoreContext node, Runnable onNewPrimary) {
        this.client = client;
        this.uri = uri;
        this.node = node;
        this.onNewPrimary = onNewPrimary;
        this.watches = uri.getSentinels().stream().map(Watch::new).toList();
    }

    void start() {
        watches.forEach(Watch::start);
        Futures.all(watches.stream().map(Watch::current)).whenComplete((up, failure) -> firstAnswer.complete(null));
        client.schedule(this::poll, POLL);
    }

    /** Returns the primary last named. The future is pending only until one Sentinel has answered or all have failed. */
    CompletableFuture<RedisURI> primary() {
        return firstAnswer.thenApplyAsync(
                answered -> {
                    if (accepted == null) {
                        throw new SeawallException(whyNoneAnswers().orElse("No Sentinel has answered yet"));
                    }
                    return RedisUris.at(uri, accepted.host, accepted.port);
                },
                client);
    }

    Optional<Health.Problem> problem() {
        return whyNoneAnswers()
                .map(why -> new Health.Problem(Health.Kind.STORE_UNREACHABLE, "A failover would be missed. " + why));
    }

    private Optional<String> whyNoneAnswers() {
        List<String> reasons = watches.stream()
                .flatMap(watch -> Futures.whyNotReady(watch.current(), watch.name + " has not answered yet").stream())
                .toList();
        return reasons.size() < watches.size() ? Optional.empty() : Optional.of(String.join("; ", reasons));
    }

    private void poll() {
        client.schedule(this::poll, POLL);
        watches.forEach(watch -> watch.heartbeat(node.timeout(), () -> {}));
    }

    private void consider(Answer answer) {
        Answer old = accepted;
        boolean same = old != null && old.host.equals(answer.host) && old.port == answer.port;
        if (old == null
                || answer.epoch > old.epoch
                || (same && answer.epoch == old.epoch)
                || answer.time - old.time > ANSWER_TRUSTED_FOR) {
            accepted = answer;
            firstAnswer.complete(null);
            if (!same) {
                onNewPrimary.run();
            }
        }
    }

    /** The connection to one Sentinel. It counts as up only while that Sentinel names a primary. */
    private final class Watch
            extends Reconnector<StatefulRedisConnection<byte[], byte[]>, StatefulRedisConnection<byte[], byte[]>> {
        private final RedisURI sentinel;
        private final String name;

        Watch(RedisURI sentinel) {
            super(Sentinels.this.client, "connection to Sentinel at " + RedisUris.nameOf(sentinel));
            this.sentinel = sentinel;
            this.name = "Sentinel at " + RedisUris.nameOf(sentinel);
        }

        @Override
        protected CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connect() {
            return client.connect(sentinel);
        }

        @Override
        protected CompletableFuture<StatefulRedisConnection<byte[], byte[]>> prepare(
                StatefulRedisConnection<byte[], byte[]> connection) {
            return ping(connection).thenApply(answered -> connection);
        }

        @Override
        protected CompletableFuture<?> ping(StatefulRedisConnection<byte[], byte[]> connection) {
            byte[] master = uri.getSentinelMasterId().getBytes(UTF_8);
            // MASTER has the epoch, but shows the old address until every Redis replica knows of a failover.
            return Connection.list(connection, SENTINEL, "MASTER", master)
                    .thenCombine(
                            Connection.list(connection, SENTINEL, "GET-MASTER-ADDR-BY-NAME", master), this::answerOf)
                    .exceptionally(failure -> {
                        throw new SeawallException("It names no primary for '" + uri.getSentinelMasterId() + "': "
                                + Futures.unwrap(failure).getMessage());
                    })
                    .thenAcceptAsync(Sentinels.this::consider, client);
        }

        private Answer answerOf(List<Object> master, List<Object> address) {
            List<String> fields = master.stream().map(Sentinels::text).toList();
            return new Answer(
                    text(address.get(0)),
                    Integer.parseInt(text(address.get(1))),
                    Long.parseLong(fields.get(fields.lastIndexOf("config-epoch") + 1)),
                    node.scheduler().nanoTime());
        }
    }

    private static String text(Object reply) {
        return new String((byte[]) reply, UTF_8);
    }
}
