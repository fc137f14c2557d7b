package io.seawall.redis.internal.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.push.PushListener;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.output.ByteArrayOutput;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.seawall.spi.Tracker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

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
    private final Executor ioThread;
    private final Inflow inflow;
    private final boolean asking;
    private volatile @Nullable Tracker<String> tracker;

    private Connection(
            StatefulRedisConnection<byte[], byte[]> lettuce,
            ServerClock clock,
            ServerHistory history,
            Executor ioThread,
            Inflow inflow,
            boolean asking) {
        this.lettuce = lettuce;
        this.clock = clock;
        this.history = history;
        this.ioThread = ioThread;
        this.inflow = inflow;
        this.asking = asking;
    }

    /** Loads the scripts, and learns the server's clock and history. */
    public static CompletableFuture<Connection> prepare(
            StatefulRedisConnection<byte[], byte[]> lettuce, Client client, LongSupplier nodeClock) {
        for (Script script : Script.values()) {
            // If this is refused, a script is sent whole when it is first needed.
            lettuce.dispatch(command(CommandType.SCRIPT, new StatusOutput<>(CODEC), "LOAD", script.source()));
        }
        ServerHistory history = new ServerHistory();
        readHistory(lettuce, history);
        AsyncCommand<byte[], byte[], List<Object>> time = command(CommandType.TIME, new ArrayOutput<>(CODEC));
        long sentAt = nodeClock.getAsLong();
        // Before the command is sent, so that this runs on the I/O thread, after the history has come.
        CompletableFuture<Connection> made = time.thenApply(reply -> new Connection(
                lettuce,
                new ServerClock(nodeClock, sentAt, micros(reply)),
                history,
                client.thisIoThread(),
                client.thisInflow(),
                false));
        lettuce.dispatch(time);
        return made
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

    public Inflow inflow() {
        return inflow;
    }

    public boolean isOpen() {
        return lettuce.isOpen();
    }

    /** Returns a view of this connection for a key whose slot is moving to its server. */
    public Connection asking() {
        return new Connection(lettuce, clock, history, ioThread, inflow, true);
    }

    public CompletableFuture<Void> readClock() {
        long sentAt = clock.nodeNow();
        return list(CommandType.TIME).thenAccept(reply -> {
            inflow.replied();
            clock.learn(sentAt, micros(reply));
        });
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

    /** As {@code run}, for a script that replies with an entry's header or its first part. */
    public CompletableFuture<Stored> runForEntry(Script script, List<byte[]> keys, Object... args) {
        return run(script, keys, args)
                .thenApply(
                        reply -> new Stored((byte[]) reply.get(1), reply.size() > 2, this, (Long) reply.get(0), null));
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

    /** Reads whole strings; if there are several, with one command. See {@link #read} for {@code watch}. */
    public CompletableFuture<List<Stored>> get(List<byte[]> keys, boolean watch) {
        CommandType type = keys.size() == 1 ? CommandType.GET : CommandType.MGET;
        return read(command(type, new ArrayOutput<>(CODEC), keys), keys, true, watch);
    }

    /** As {@link #get}, for the first bytes of one string. */
    public CompletableFuture<Stored> getStart(byte[] key, int size, boolean watch) {
        return read(
                        command(CommandType.GETRANGE, new ArrayOutput<>(CODEC), key, 0, size - 1),
                        List.of(key),
                        false,
                        watch)
                .thenApply(found -> found.get(0));
    }

    /** Has the server track these keys, with no watches. */
    public CompletableFuture<?> optIn(List<byte[]> keys) {
        AsyncCommand<byte[], byte[], String> optIn = optInCommand();
        AsyncCommand<byte[], byte[], List<Object>> read = command(CommandType.MGET, new ArrayOutput<>(CODEC), keys);
        sendPair(optIn, read);
        return read.thenCompose(strings -> optIn);
    }

    /** Returns the tracker of this connection's watches, or null if it has none. */
    public @Nullable Tracker<String> tracker() {
        return tracker;
    }

    /** Sets the tracker, and closes the one before. The server must have tracking on for this connection. */
    public void track(@Nullable Tracker<String> next) {
        Tracker<String> before = tracker;
        tracker = next;
        if (before != null) {
            before.close();
        }
    }

    /** Calls the listener on the I/O thread with each key that a push names, or with null if it names all. */
    public void onInvalidation(Consumer<byte @Nullable []> listener) {
        lettuce.addListener((PushListener) push -> {
            if (!push.getType().equals("invalidate")) {
                return;
            }
            if (push.getContent(CODEC::decodeKey).get(1) instanceof List<?> keys) {
                keys.forEach(key -> listener.accept((byte[]) key));
            } else {
                listener.accept(null);
            }
        });
    }

    /** Returns what a tracker calls a key. */
    public static String trackedName(byte[] key) {
        return new String(key, ISO_8859_1);
    }

    /** Returns the thread that writes this connection's commands. */
    public Executor ioThread() {
        return ioThread;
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

    /**
     * Sends a command that reads these keys. A key of another type reads as absent.
     *
     * @param watch whether each string should come with a watch, if this connection has a tracker
     */
    private CompletableFuture<List<Stored>> read(
            AsyncCommand<byte[], byte[], List<Object>> command, List<byte[]> keys, boolean whole, boolean watch) {
        Tracker<String> own = watch ? tracker : null;
        AsyncCommand<byte[], byte[], String> optIn = own == null ? null : optInCommand();
        // Before the command is sent, so that the watches are made on the I/O thread, ahead of any later push.
        CompletableFuture<List<Stored>> reply = command.handle((strings, failure) -> {
            if (failure != null && !errorOf(failure).startsWith("WRONGTYPE")) {
                throw new CompletionException(failure);
            }
            boolean tracked = failure == null && optIn != null && optIn.isDone() && !optIn.isCompletedExceptionally();
            if (optIn != null && optIn.isCompletedExceptionally()) {
                track(null);
            }
            long now = clock.serverNow();
            List<Stored> found = new ArrayList<>(keys.size());
            for (int i = 0; i < keys.size(); i++) {
                byte[] bytes = failure == null && i < strings.size() ? (byte[]) strings.get(i) : null;
                found.add(new Stored(
                        bytes, whole, this, now, tracked && own != null ? own.watch(trackedName(keys.get(i))) : null));
            }
            return found;
        });
        if (optIn == null) {
            send(command);
        } else {
            sendPair(optIn, command);
        }
        return reply;
    }

    private static AsyncCommand<byte[], byte[], String> optInCommand() {
        return command(CommandType.CLIENT, new StatusOutput<>(CODEC), "CACHING", "YES");
    }

    private static <T> CompletableFuture<T> ifWrongType(CompletableFuture<T> reply, T empty) {
        return reply.exceptionallyCompose(
                failure -> errorOf(failure).startsWith("WRONGTYPE") ? CompletableFuture.completedFuture(empty) : reply);
    }

    private <T> CompletableFuture<T> send(AsyncCommand<byte[], byte[], T> command) {
        if (asking) {
            sendPair(command(CommandType.ASKING, new StatusOutput<>(CODEC)), command);
        } else {
            lettuce.dispatch(command);
        }
        return command;
    }

    /**
     * The first command covers only the very next one. Lettuce writes a list one command at a time, so only the I/O thread
     * can keep another thread's command from getting between them.
     */
    private void sendPair(AsyncCommand<byte[], byte[], ?> first, AsyncCommand<byte[], byte[], ?> second) {
        ioThread.execute(() -> {
            try {
                lettuce.dispatch(List.of(first, second));
            } catch (RuntimeException refused) {
                second.completeExceptionally(refused);
            }
        });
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

    private static void readHistory(StatefulRedisConnection<byte[], byte[]> lettuce, ServerHistory history) {
        AsyncCommand<byte[], byte[], byte[]> info = command(CommandType.INFO, new ByteArrayOutput<>(CODEC));
        info.thenAccept(history::learn);
        lettuce.dispatch(info);
    }

    private static long micros(List<Object> time) {
        return Long.parseLong(new String((byte[]) time.get(0), US_ASCII)) * 1_000_000
                + Long.parseLong(new String((byte[]) time.get(1), US_ASCII));
    }
}
