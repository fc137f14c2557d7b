package io.seawall.redis.internal.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.RedisCommandExecutionException;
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
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/**
 * One connection for commands, with the clock of the server at its other end. It sets no deadlines. A command's
 * arguments are byte arrays, strings, integers, longs, or lists of these.
 */
public final class Connection {
    public static final long UNKNOWN_HISTORY = ServerHistory.UNKNOWN;

    private static final ByteArrayCodec CODEC = ByteArrayCodec.INSTANCE;

    private final StatefulRedisConnection<byte[], byte[]> lettuce;
    private final ServerClock clock;
    private final ServerHistory history;
    private final boolean asking;

    private Connection(
            StatefulRedisConnection<byte[], byte[]> lettuce, ServerClock clock, ServerHistory history, boolean asking) {
        this.lettuce = lettuce;
        this.clock = clock;
        this.history = history;
        this.asking = asking;
    }

    /** Loads the scripts, and learns the server's clock and history. */
    public static CompletableFuture<Connection> prepare(
            StatefulRedisConnection<byte[], byte[]> lettuce, LongSupplier nodeClock) {
        for (Script script : Script.values()) {
            // If this is refused, a script is sent whole when it is first needed.
            lettuce.dispatch(command(CommandType.SCRIPT, new StatusOutput<>(CODEC), "LOAD", script.source()));
        }
        ServerHistory history = new ServerHistory();
        CompletableFuture<?> learnt = readHistory(lettuce, history);
        long sentAt = nodeClock.getAsLong();
        return list(lettuce, CommandType.TIME)
                .thenCombine(
                        learnt,
                        (reply, none) -> new Connection(
                                lettuce, new ServerClock(nodeClock, sentAt, micros(reply)), history, false))
                // The first reading waited behind the scripts, so it is not precise.
                .thenCompose(connection -> connection.readClock().thenApply(done -> connection));
    }

    /** Returns the server's {@link ServerHistory}, or {@link #UNKNOWN_HISTORY} if it does not tell. */
    public long history() {
        return history.id();
    }

    /** Asks for the history again in the background, unless that has just been done. */
    public void rereadHistory() {
        if (history.mayReread(clock.nodeNow())) {
            readHistory(lettuce, history);
        }
    }

    public ServerClock clock() {
        return clock;
    }

    public boolean isOpen() {
        return lettuce.isOpen();
    }

    /** Returns a view of this connection for a key whose slot is moving to its server. */
    public Connection asking() {
        return new Connection(lettuce, clock, history, true);
    }

    public CompletableFuture<Void> readClock() {
        long sentAt = clock.nodeNow();
        return list(CommandType.TIME).thenAccept(reply -> clock.learn(sentAt, micros(reply)));
    }

    /** Runs a script on a key, and learns from the time that its reply starts with. */
    public CompletableFuture<List<Object>> run(Script script, byte[] key, Object... args) {
        return run(script, List.of(key), args);
    }

    /** As the other {@code run}, for keys that share a slot. */
    public CompletableFuture<List<Object>> run(Script script, List<byte[]> keys, Object... args) {
        long sentAt = clock.nodeNow();
        return evaluate(script, keys, args).thenApply(reply -> {
            clock.learn(sentAt, (Long) reply.get(0));
            return reply;
        });
    }

    public CompletableFuture<List<Object>> evaluate(Script script, List<byte[]> keys, Object... args) {
        return list(CommandType.EVALSHA, script.digest(), keys.size(), keys, Arrays.asList(args))
                .exceptionallyCompose(failure -> errorOf(failure).startsWith("NOSCRIPT")
                        ? list(CommandType.EVAL, script.source(), keys.size(), keys, Arrays.asList(args))
                        : CompletableFuture.failedFuture(failure));
    }

    /** Sends a command whose reply is a string, or null. A key of another type reads as an empty string. */
    public CompletableFuture<byte[]> string(CommandType type, Object... args) {
        return ifWrongType(send(command(type, new ByteArrayOutput<>(CODEC), args)), new byte[0]);
    }

    /** Returns a hash's fields and values in turn. A key of another type reads as an empty hash. */
    public CompletableFuture<List<Object>> hash(byte[] key) {
        return ifWrongType(list(CommandType.HGETALL, key), List.of());
    }

    /** Sends a command whose reply is a list of byte arrays, longs, nulls and lists; a lone one of these is wrapped. */
    public CompletableFuture<List<Object>> list(CommandType type, Object... args) {
        return send(command(type, new ArrayOutput<>(CODEC), args));
    }

    /** As {@link #list(CommandType, Object...)}, on a connection that is not prepared. */
    public static CompletableFuture<List<Object>> list(
            StatefulRedisConnection<byte[], byte[]> lettuce, CommandType type, Object... args) {
        AsyncCommand<byte[], byte[], List<Object>> command = command(type, new ArrayOutput<>(CODEC), args);
        lettuce.dispatch(command);
        return command;
    }

    /** Returns the error that Redis replied with, or an empty string if the failure is of another kind. */
    public static String errorOf(Throwable failure) {
        return Futures.unwrap(failure) instanceof RedisCommandExecutionException reply
                ? Objects.toString(reply.getMessage(), "")
                : "";
    }

    private static <T> CompletableFuture<T> ifWrongType(CompletableFuture<T> reply, T empty) {
        return reply.exceptionallyCompose(
                failure -> errorOf(failure).startsWith("WRONGTYPE") ? CompletableFuture.completedFuture(empty) : reply);
    }

    private <T> CompletableFuture<T> send(AsyncCommand<byte[], byte[], T> command) {
        if (asking) {
            // Written together, since ASKING covers only the very next command.
            lettuce.dispatch(List.of(command(CommandType.ASKING, new StatusOutput<>(CODEC)), command));
        } else {
            lettuce.dispatch(command);
        }
        return command;
    }

    private static <T> AsyncCommand<byte[], byte[], T> command(
            CommandType type, CommandOutput<byte[], byte[], T> output, Object... args) {
        CommandArgs<byte[], byte[]> encoded = new CommandArgs<>(CODEC);
        add(Arrays.asList(args), encoded);
        return new AsyncCommand<>(new Command<>(type, output, encoded));
    }

    private static void add(Object arg, CommandArgs<byte[], byte[]> encoded) {
        if (arg instanceof byte[] bytes) {
            encoded.add(bytes);
        } else if (arg instanceof List<?> several) {
            several.forEach(each -> add(each, encoded));
        } else if (arg instanceof Number number) {
            encoded.add(number.longValue());
        } else {
            encoded.add((String) arg);
        }
    }

    private static CompletableFuture<?> readHistory(
            StatefulRedisConnection<byte[], byte[]> lettuce, ServerHistory history) {
        AsyncCommand<byte[], byte[], byte[]> info = command(CommandType.INFO, new ByteArrayOutput<>(CODEC));
        lettuce.dispatch(info);
        return info.thenAccept(history::learn).exceptionally(refused -> null);
    }

    private static long micros(List<Object> time) {
        return Long.parseLong(new String((byte[]) time.get(0), US_ASCII)) * 1_000_000
                + Long.parseLong(new String((byte[]) time.get(1), US_ASCII));
    }
}
