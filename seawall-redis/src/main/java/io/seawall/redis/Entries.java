package io.seawall.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.seawall.spi.Entry;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Turns each operation on an entry into its command or script, and the reply into its result. */
final class Entries {

    private final Router router;
    private final NoticeChannel channel;

    Entries(Router router, NoticeChannel channel) {
        this.router = router;
        this.channel = channel;
    }

    CompletableFuture<Entry> read(byte[] key) {
        return router.send(
                key,
                connection ->
                        fetch(connection, CommandType.GET, Connection.args().add(key)));
    }

    CompletableFuture<Entry> peek(byte[] key) {
        return router.send(
                key,
                connection -> fetch(
                        connection,
                        CommandType.GETRANGE,
                        Connection.args().add(key).add(0).add(EntryFormat.HEADER_SIZE - 1)));
    }

    /** Reads keys that one server has, with one command. */
    CompletableFuture<List<Entry>> readTogether(List<byte[]> keys) {
        return router.send(
                keys.get(0),
                connection -> connection
                        .list(CommandType.MGET, Connection.args().addKeys(keys))
                        .thenApply(strings -> {
                            ServerClock clock = connection.clock();
                            long now = clock.serverNow();
                            return strings.stream()
                                    .map(string -> EntryFormat.decode((byte[]) string, true, clock, now))
                                    .toList();
                        }));
    }

    CompletableFuture<Entry> acquire(byte[] key, long token, long seenId) {
        return router.send(
                key,
                forEntry(
                        Script.ACQUIRE,
                        key,
                        args -> args.add(EntryFormat.opaque(token)).add(EntryFormat.opaque(seenId))),
                // A lease granted after its caller gave up would hold up the whole fleet just as Redis returns.
                connection -> connection.run(Script.RELEASE, key, releasing(token, Lease.Release.UNUSED)));
    }

    CompletableFuture<Boolean> renew(byte[] key, long token) {
        return router.send(
                key,
                connection -> connection
                        .run(Script.RENEW, key, args -> args.add(EntryFormat.opaque(token)))
                        .thenApply(reply -> (Long) reply.get(1) == 1));
    }

    CompletableFuture<Entry> fill(byte[] key, long token, Payload payload, Lifetime lifetime) {
        return router.send(
                key, forEntry(Script.FILL, key, args -> addValue(channel.address(args), token, payload, lifetime)));
    }

    CompletableFuture<Void> release(byte[] key, long token, Lease.Release reason) {
        return run(Script.RELEASE, key, releasing(token, reason));
    }

    CompletableFuture<Void> invalidate(byte[] key, long settle) {
        return run(Script.INVALIDATE, key, args -> channel.address(args).add(micros(settle)));
    }

    /** Puts a value, or only invalidates if that reaches Redis after the deadline, which is on the node's clock. */
    CompletableFuture<Void> put(byte[] key, long id, Payload payload, Lifetime lifetime, long settle, long deadline) {
        return router.send(
                key,
                connection -> connection
                        .run(Script.PUT, key, args -> {
                            channel.address(args).add(micros(settle));
                            args.add(connection.clock().offset().reachedBy(deadline));
                            addValue(args, id, payload, lifetime);
                        })
                        .thenAccept(reply -> {}));
    }

    private static CompletableFuture<Entry> fetch(
            Connection connection, CommandType type, CommandArgs<byte[], byte[]> args) {
        return connection.string(type, args).handle((string, failure) -> {
            if (failure == null) {
                ServerClock clock = connection.clock();
                return EntryFormat.decode(string, type == CommandType.GET, clock, clock.serverNow());
            }
            if (ErrorReplies.textOf(failure).startsWith("WRONGTYPE")) {
                return Entry.ABSENT;
            }
            throw new CompletionException(failure);
        });
    }

    private CompletableFuture<Void> run(Script script, byte[] key, Consumer<CommandArgs<byte[], byte[]>> arguments) {
        return router.send(
                key, connection -> connection.run(script, key, arguments).thenAccept(reply -> {}));
    }

    private Consumer<CommandArgs<byte[], byte[]>> releasing(long token, Lease.Release reason) {
        return args -> channel.address(args).add(EntryFormat.opaque(token)).add(reason.name());
    }

    private static Router.Request<Entry> forEntry(
            Script script, byte[] key, Consumer<CommandArgs<byte[], byte[]>> arguments) {
        return connection -> connection.run(script, key, arguments).thenApply(reply -> {
            boolean withPayload = reply.size() > 2;
            return EntryFormat.decode((byte[]) reply.get(1), withPayload, connection.clock(), (Long) reply.get(0));
        });
    }

    /** Adds the arguments that {@code takeValue} in the prelude reads. */
    private static void addValue(CommandArgs<byte[], byte[]> args, long id, Payload payload, Lifetime lifetime) {
        args.add(EntryFormat.opaque(id))
                .add(EntryFormat.kindOf(payload))
                .add(EntryFormat.crcOf(payload.bytes()))
                .add(micros(lifetime.refreshAfter()))
                .add(micros(lifetime.freshFor()))
                .add(micros(lifetime.keepFor()))
                .add(payload.bytes());
    }

    private static long micros(long span) {
        return NANOSECONDS.toMicros(Math.min(span, Lifetime.FOREVER));
    }
}
