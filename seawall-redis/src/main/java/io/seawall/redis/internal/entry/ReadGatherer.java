package io.seawall.redis.internal.entry;

import io.lettuce.core.protocol.CommandType;
import io.seawall.redis.internal.connection.Futures;
import io.seawall.redis.internal.topology.Namespace;
import io.seawall.redis.internal.topology.Router;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Reads strings. Reads that came while the I/O thread was busy go together: each key once, and outside a cluster as one
 * {@code MGET}. They would have waited for that thread anyway, so none is delayed.
 */
public final class ReadGatherer {
    private static final int MAX_READS = 128;

    /** Keeps one command from holding up Redis's other clients for long. */
    private static final int MAX_KEYS_PER_COMMAND = 1_024;

    // A large value delays the small ones in its command, and may time them out. So reads go alone after one.
    private static final int LARGE_VALUE = 64 << 10;
    private static final int READS_ALONE_AFTER_LARGE = 10_000;

    private final Namespace namespace;
    private final Queue<Read> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sendDue = new AtomicBoolean();
    private final AtomicInteger unanswered = new AtomicInteger();
    private final AtomicInteger readsToSendAlone = new AtomicInteger();

    /** The thread that the last reply came on. */
    private volatile Executor ioThread = Runnable::run;

    private record Read(List<byte[]> keys, CompletableFuture<List<Stored>> reply) {
        Read(List<byte[]> keys) {
            this(keys, new CompletableFuture<>());
        }
    }

    public ReadGatherer(Namespace namespace) {
        this.namespace = namespace;
    }

    public CompletableFuture<List<Stored>> read(List<byte[]> keys) {
        Read read = new Read(keys);
        if (unanswered.getAndIncrement() == 0
                || (readsToSendAlone.get() > 0 && readsToSendAlone.getAndDecrement() > 0)) {
            send(List.of(read));
            return read.reply;
        }
        waiting.add(read);
        if (!sendDue.get() && sendDue.compareAndSet(false, true)) {
            try {
                ioThread.execute(this::sendWaiting);
            } catch (RejectedExecutionException closed) {
                sendWaiting();
            }
        }
        return read.reply;
    }

    /** Sends these reads together, now. */
    public List<CompletableFuture<List<Stored>>> readAll(List<List<byte[]>> keysOfEach) {
        List<Read> reads = keysOfEach.stream().map(Read::new).toList();
        unanswered.addAndGet(reads.size());
        send(reads);
        return reads.stream().map(Read::reply).toList();
    }

    private void sendWaiting() {
        sendDue.set(false);
        List<Read> reads = new ArrayList<>();
        for (Read read = waiting.poll(); read != null; read = waiting.poll()) {
            reads.add(read);
            if (reads.size() == MAX_READS) {
                send(reads);
                reads = new ArrayList<>();
            }
        }
        send(reads);
    }

    private void send(List<Read> reads) {
        // A cluster refuses a command whose keys lie in different slots.
        int perCommand = namespace.topology().isCluster() ? 1 : MAX_KEYS_PER_COMMAND;
        ReadBatch batch = new ReadBatch(reads.stream().map(Read::keys).toList(), perCommand, this::fetch);
        for (int i = 0; i < reads.size(); i++) {
            Read read = reads.get(i);
            batch.replyTo(i).whenComplete((found, failure) -> {
                unanswered.decrementAndGet();
                if (failure == null) {
                    read.reply.complete(found);
                } else {
                    read.reply.completeExceptionally(Futures.unwrap(failure));
                }
            });
        }
    }

    private CompletableFuture<List<Stored>> fetch(List<byte[]> keys) {
        Router.Request<List<Stored>> request = connection -> keys.size() == 1
                ? connection
                        .string(CommandType.GET, keys)
                        .thenApply(string -> List.of(Stored.whole(string, connection.clock())))
                : connection
                        .list(CommandType.MGET, keys)
                        .thenApply(strings -> strings.stream()
                                .map(string -> Stored.whole((byte[]) string, connection.clock()))
                                .toList());
        return namespace.router().send(keys.get(0), request).whenComplete((found, failure) -> {
            ioThread = namespace.client().thisIoThreadOr(ioThread);
            boolean timedOut = failure != null && Futures.unwrap(failure) instanceof TimeoutException;
            if (timedOut || (failure == null && found.stream().anyMatch(ReadGatherer::isLarge))) {
                readsToSendAlone.set(READS_ALONE_AFTER_LARGE);
            }
            if (timedOut) {
                // The I/O thread may be stalled, and a read has no deadline until it is sent.
                sendWaiting();
            }
        });
    }

    private static boolean isLarge(Stored string) {
        return string.bytes() != null && string.bytes().length > LARGE_VALUE;
    }
}
