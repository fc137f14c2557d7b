package io.seawall.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.output.ByteArrayOutput;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** One connection for commands, with the clock of the server at its other end. It sets no deadlines. */
final class Connection {

    private static final ByteArrayCodec CODEC = ByteArrayCodec.INSTANCE;

    private final StatefulRedisConnection<byte[], byte[]> lettuce;
    private final ServerClock clock;
    private final boolean asking;

    private Connection(StatefulRedisConnection<byte[], byte[]> lettuce, ServerClock clock, boolean asking) {
        this.lettuce = lettuce;
        this.clock = clock;
        this.asking = asking;
    }

    /** Loads the scripts and learns the server's clock. */
    static CompletableFuture<Connection> prepare(
            StatefulRedisConnection<byte[], byte[]> lettuce, LongSupplier nodeClock) {
        for (Script script : Script.values()) {
            // If this is refused, a script is sent whole when it is first needed.
            lettuce.dispatch(command(
                    CommandType.SCRIPT,
                    new StatusOutput<>(CODEC),
                    args().add("LOAD").add(script.source())));
        }
        long sentAt = nodeClock.getAsLong();
        AsyncCommand<byte[], byte[], List<Object>> time = command(CommandType.TIME, new ArrayOutput<>(CODEC), args());
        lettuce.dispatch(time);
        return time.thenApply(
                        reply -> new Connection(lettuce, new ServerClock(nodeClock, sentAt, micros(reply)), false))
                // The first reading waited behind the scripts, so it is a loose one.
                .thenCompose(connection -> connection.readClock().thenApply(done -> connection));
    }

    static CommandArgs<byte[], byte[]> args() {
        return new CommandArgs<>(CODEC);
    }

    ServerClock clock() {
        return clock;
    }

    boolean isOpen() {
        return lettuce.isOpen();
    }

    /** Returns a view of this connection for a key whose slot is moving to its server. */
    Connection asking() {
        return new Connection(lettuce, clock, true);
    }

    CompletableFuture<Void> readClock() {
        long sentAt = clock.nodeNow();
        return list(CommandType.TIME, args()).thenAccept(reply -> clock.learn(sentAt, micros(reply)));
    }

    /** Runs a script on a key, and learns from the time that its reply starts with. */
    CompletableFuture<List<Object>> run(Script script, byte[] key, Consumer<CommandArgs<byte[], byte[]>> arguments) {
        long sentAt = clock.nodeNow();
        return evaluate(script, key, arguments).thenApply(reply -> {
            clock.learn(sentAt, (Long) reply.get(0));
            return reply;
        });
    }

    CompletableFuture<List<Object>> evaluate(
            Script script, byte[] key, Consumer<CommandArgs<byte[], byte[]>> arguments) {
        return evaluate(CommandType.EVALSHA, script.digest(), key, arguments)
                .exceptionallyCompose(failure -> ErrorReplies.textOf(failure).startsWith("NOSCRIPT")
                        ? evaluate(CommandType.EVAL, script.source(), key, arguments)
                        : CompletableFuture.failedFuture(failure));
    }

    /** Sends a command whose reply is a string, or null. */
    CompletableFuture<byte[]> string(CommandType type, CommandArgs<byte[], byte[]> args) {
        return send(type, new ByteArrayOutput<>(CODEC), args);
    }

    /** Sends a command whose reply is a list of byte arrays, longs, nulls and lists; a lone one of these is wrapped. */
    CompletableFuture<List<Object>> list(CommandType type, CommandArgs<byte[], byte[]> args) {
        return send(type, new ArrayOutput<>(CODEC), args);
    }

    private CompletableFuture<List<Object>> evaluate(
            CommandType type, String script, byte[] key, Consumer<CommandArgs<byte[], byte[]>> arguments) {
        CommandArgs<byte[], byte[]> args = args().add(script).add(1).add(key);
        arguments.accept(args);
        return list(type, args);
    }

    private <T> CompletableFuture<T> send(
            CommandType type, CommandOutput<byte[], byte[], T> output, CommandArgs<byte[], byte[]> args) {
        AsyncCommand<byte[], byte[], T> command = command(type, output, args);
        if (asking) {
            // Written together, since ASKING covers only the very next command.
            lettuce.dispatch(List.of(command(CommandType.ASKING, new StatusOutput<>(CODEC), args()), command));
        } else {
            lettuce.dispatch(command);
        }
        return command;
    }

    private static <T> AsyncCommand<byte[], byte[], T> command(
            CommandType type, CommandOutput<byte[], byte[], T> output, CommandArgs<byte[], byte[]> args) {
        return new AsyncCommand<>(new Command<>(type, output, args));
    }

    private static long micros(List<Object> time) {
        return Long.parseLong(new String((byte[]) time.get(0), US_ASCII)) * 1_000_000
                + Long.parseLong(new String((byte[]) time.get(1), US_ASCII));
    }
}
