package io.seawall.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.protocol.CommandType;
import io.seawall.Health;
import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.spi.StoreContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Asks every Sentinel for the primary once a second, and believes the one that knows of the latest failover. Nothing
 * else tells of a failover that leaves the old primary running. Its state changes only on the upkeep thread.
 */
final class Sentinels {

    private static final Duration POLL = Duration.ofSeconds(1);

    /** Sentinels that were set up anew count failovers from zero, so an answer that none repeats must give way. */
    private static final long BELIEVED_FOR = Duration.ofSeconds(5).toNanos();

    private final Client client;
    private final RedisURI uri;
    private final StoreContext node;
    private final Runnable onNewPrimary;
    private final List<Watch> watches;
    private final CompletableFuture<Void> firstAnswer = new CompletableFuture<>();
    private @Nullable Answer believed;

    private record Answer(String host, int port, long epoch, long time) {}

    Sentinels(Client client, RedisURI uri, StoreContext node, Runnable onNewPrimary) {
        this.client = client;
        this.uri = uri;
        this.node = node;
        this.onNewPrimary = onNewPrimary;
        this.watches = uri.getSentinels().stream().map(Watch::new).toList();
    }

    void start() {
        watches.forEach(watch -> watch.reconnector.start());
        Futures.all(watches.stream().map(watch -> watch.reconnector.current()).toList())
                .whenComplete((up, failure) -> firstAnswer.complete(null));
        client.schedule(this::poll, POLL);
    }

    /** Returns the primary last named. The future is pending only until one Sentinel has answered or all have failed. */
    CompletableFuture<RedisURI> primary() {
        return firstAnswer.thenApplyAsync(
                answered -> {
                    if (believed == null) {
                        throw new SeawallException(whyNoneAnswers().orElse("No Sentinel has answered yet"));
                    }
                    return RedisUris.at(uri, believed.host, believed.port);
                },
                client);
    }

    Optional<Health.Problem> problem() {
        return whyNoneAnswers()
                .map(why -> new Health.Problem(Health.Kind.STORE_UNREACHABLE, "A failover would be missed. " + why));
    }

    private Optional<String> whyNoneAnswers() {
        List<String> reasons = watches.stream()
                .flatMap(watch ->
                        Futures.whyNotReady(watch.reconnector.current(), watch.name + " has not answered yet").stream())
                .toList();
        return reasons.size() < watches.size() ? Optional.empty() : Optional.of(String.join("; ", reasons));
    }

    private void poll() {
        client.schedule(this::poll, POLL);
        watches.stream().filter(watch -> watch.reconnector.isUp()).forEach(watch -> watch.heartbeat.beat(() -> {}));
    }

    private void hear(Answer answer) {
        Answer old = believed;
        boolean same = old != null && old.host.equals(answer.host) && old.port == answer.port;
        if (old == null
                || answer.epoch > old.epoch
                || (same && answer.epoch == old.epoch)
                || answer.time - old.time > BELIEVED_FOR) {
            believed = answer;
            firstAnswer.complete(null);
            if (!same) {
                onNewPrimary.run();
            }
        }
    }

    /** The connection to one Sentinel. It counts as up only while that Sentinel names a primary. */
    private final class Watch
            implements Reconnector.Steps<
                    StatefulRedisConnection<byte[], byte[]>, StatefulRedisConnection<byte[], byte[]>> {

        private final RedisURI sentinel;
        private final String name;
        private final Reconnector<?, StatefulRedisConnection<byte[], byte[]>> reconnector;
        private final Heartbeat<StatefulRedisConnection<byte[], byte[]>> heartbeat;

        Watch(RedisURI sentinel) {
            this.sentinel = sentinel;
            this.name = "Sentinel at " + RedisUris.nameOf(sentinel);
            this.reconnector = new Reconnector<>(client, "connection to " + name, this);
            this.heartbeat = new Heartbeat<>(client, reconnector, this::prepare, node::timeout);
        }

        @Override
        public CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connect() {
            return client.connect(sentinel);
        }

        @Override
        public CompletableFuture<StatefulRedisConnection<byte[], byte[]>> prepare(
                StatefulRedisConnection<byte[], byte[]> connection) {
            // MASTER has the epoch, but shows the old address until the last replica has been told of a failover.
            return ask(connection, "MASTER")
                    .thenCombine(ask(connection, "GET-MASTER-ADDR-BY-NAME"), this::answerOf)
                    .exceptionally(failure -> {
                        throw new SeawallException("It names no primary for '" + uri.getSentinelMasterId() + "': "
                                + Futures.unwrap(failure).getMessage());
                    })
                    .thenAcceptAsync(Sentinels.this::hear, client)
                    .thenApply(heard -> connection);
        }

        private CompletableFuture<List<Object>> ask(StatefulRedisConnection<byte[], byte[]> connection, String what) {
            return connection
                    .async()
                    .dispatch(
                            CommandType.SENTINEL,
                            new ArrayOutput<>(ByteArrayCodec.INSTANCE),
                            Connection.args()
                                    .add(what)
                                    .add(uri.getSentinelMasterId().getBytes(UTF_8)))
                    .toCompletableFuture();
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
