package io.seawall.redis.internal.entry;

import static io.seawall.redis.internal.format.EntryFormat.HEADER_SIZE;
import static io.seawall.redis.internal.format.EntryFormat.opaque;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.protocol.CommandType;
import io.seawall.redis.internal.connection.Connection;
import io.seawall.redis.internal.connection.Script;
import io.seawall.redis.internal.connection.ServerClock;
import io.seawall.redis.internal.format.EntryFormat;
import io.seawall.redis.internal.format.PubSubChannel;
import io.seawall.redis.internal.topology.Router;
import io.seawall.spi.Entry;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Turns each operation on an entry into its command or script, and the reply into its result. */
public final class Entries {
    private final Router router;
    private final PubSubChannel channel;

    public Entries(Router router, PubSubChannel channel) {
        this.router = router;
        this.channel = channel;
    }

    public CompletableFuture<Entry> read(byte[] key) {
        return router.send(key, connection -> fetch(connection, CommandType.GET, key));
    }

    public CompletableFuture<Entry> peek(byte[] key) {
        return router.send(key, connection -> fetch(connection, CommandType.GETRANGE, key, 0, HEADER_SIZE - 1));
    }

    /** Reads keys that one server has, with one command. */
    public CompletableFuture<List<Entry>> readTogether(List<byte[]> keys) {
        return router.send(keys.get(0), connection -> {
            ServerClock clock = connection.clock();
            return connection.list(CommandType.MGET, keys).thenApply(strings -> {
                long now = clock.serverNow();
                return strings.stream()
                        .map(string -> EntryFormat.decode((byte[]) string, true, clock, now))
                        .toList();
            });
        });
    }

    public CompletableFuture<Entry> acquire(byte[] key, long token, long seenId, Lease replaced) {
        return router.send(
                key,
                connection -> runForEntry(
                        connection,
                        Script.ACQUIRE,
                        key,
                        opaque(token),
                        opaque(seenId),
                        replaced.state().name(),
                        opaque(replaced.token())),
                // A lease granted after its caller gave up would hold up the whole fleet just as Redis returns.
                connection -> release(connection, key, token, Lease.Release.UNUSED));
    }

    public CompletableFuture<Boolean> renew(byte[] key, long token) {
        return router.send(key, connection -> connection.run(Script.RENEW, key, opaque(token)))
                .thenApply(reply -> (Long) reply.get(1) == 1);
    }

    public CompletableFuture<Entry> fill(byte[] key, long token, Payload payload, Lifetime lifetime) {
        return router.send(
                key,
                connection -> runForEntry(
                        connection, Script.FILL, key, channel.scriptArgs(), valueArgs(token, payload, lifetime)));
    }

    public CompletableFuture<Void> release(byte[] key, long token, Lease.Release reason) {
        return router.send(key, connection -> release(connection, key, token, reason));
    }

    public CompletableFuture<Void> invalidate(byte[] key, long settle) {
        return router.send(key, connection -> change(connection, Script.INVALIDATE, key, micros(settle)));
    }

    /** Puts a value, or only invalidates if that reaches Redis after the deadline, which is on the node's clock. */
    public CompletableFuture<Void> put(
            byte[] key, long id, Payload payload, Lifetime lifetime, long settle, long deadline) {
        return router.send(key, connection -> {
            long serverDeadline = connection.clock().offset().reachedBy(deadline);
            return change(
                    connection, Script.PUT, key, micros(settle), serverDeadline, valueArgs(id, payload, lifetime));
        });
    }

    private CompletableFuture<Void> release(Connection connection, byte[] key, long token, Lease.Release reason) {
        return change(connection, Script.RELEASE, key, opaque(token), reason.name());
    }

    /** Runs a script that may publish a message, and whose reply is only the time. */
    private CompletableFuture<Void> change(Connection connection, Script script, byte[] key, Object... args) {
        return connection.run(script, key, channel.scriptArgs(), List.of(args)).thenAccept(reply -> {});
    }

    private static CompletableFuture<Entry> fetch(Connection connection, CommandType type, Object... args) {
        ServerClock clock = connection.clock();
        return connection
                .string(type, args)
                .thenApply(string -> EntryFormat.decode(string, type == CommandType.GET, clock, clock.serverNow()));
    }

    private static CompletableFuture<Entry> runForEntry(
            Connection connection, Script script, byte[] key, Object... args) {
        return connection.run(script, key, args).thenApply(reply -> {
            boolean withPayload = reply.size() > 2;
            return EntryFormat.decode((byte[]) reply.get(1), withPayload, connection.clock(), (Long) reply.get(0));
        });
    }

    /** Returns the arguments that {@code takeValue} in {@code entry-prelude.lua} reads. */
    private static List<Object> valueArgs(long id, Payload payload, Lifetime lifetime) {
        return List.of(
                opaque(id),
                EntryFormat.kindOf(payload),
                EntryFormat.crcOf(payload.bytes(), 0),
                micros(lifetime.refreshAfter()),
                micros(lifetime.freshFor()),
                micros(lifetime.keepFor()),
                payload.bytes());
    }

    private static long micros(long span) {
        return NANOSECONDS.toMicros(Math.min(span, Lifetime.FOREVER));
    }
}
