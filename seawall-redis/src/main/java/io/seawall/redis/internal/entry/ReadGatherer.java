package io.seawall.redis.internal.entry;

import io.seawall.redis.internal.connection.Client;
import io.seawall.redis.internal.connection.Futures;
import io.seawall.spi.Entry;
import io.seawall.spi.StoredValue;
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
 * Sends one server the reads that came while its I/O thread was busy as one {@code MGET}. They would have waited for
 * that thread anyway, so none is delayed, and a read that is alone is a plain {@code GET}.
 */
public final class ReadGatherer {
    private static final int MAX_KEYS = 128;

    // A large value delays the small ones in its command, and may time them out. So reads go alone after one.
    private static final int LARGE_VALUE = 64 << 10;
    private static final int READS_ALONE_AFTER_LARGE = 10_000;

    private final Client client;
    private final Entries entries;
    private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean sendDue = new AtomicBoolean();
    private final AtomicInteger unanswered = new AtomicInteger();
    private final AtomicInteger readsToSendAlone = new AtomicInteger();

    /** The thread that the last reply came on. */
    private volatile Executor ioThread = Runnable::run;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Waiting(byte[] key, CompletableFuture<Entry> reply) {}

    public ReadGatherer(Client client, Entries entries) {
        this.client = client;
        this.entries = entries;
    }

    public CompletableFuture<Entry> read(byte[] key) {
        Waiting read = new Waiting(key, new CompletableFuture<>());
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

    private void sendWaiting() {
        sendDue.set(false);
        List<Waiting> reads = new ArrayList<>();
        for (Waiting read = waiting.poll(); read != null; read = waiting.poll()) {
            reads.add(read);
            if (reads.size() == MAX_KEYS) {
                send(reads);
                reads = new ArrayList<>();
            }
        }
        if (!reads.isEmpty()) {
            send(reads);
        }
    }

    private void send(List<Waiting> reads) {
        CompletableFuture<List<Entry>> command = reads.size() == 1
                ? entries.read(reads.get(0).key).thenApply(List::of)
                : entries.readTogether(reads.stream().map(Waiting::key).toList());
        command.whenComplete((found, failure) -> {
            ioThread = client.thisIoThreadOr(ioThread);
            unanswered.addAndGet(-reads.size());
            boolean timedOut = failure != null && Futures.unwrap(failure) instanceof TimeoutException;
            if (timedOut || (failure == null && holdsLargeValue(found))) {
                readsToSendAlone.set(READS_ALONE_AFTER_LARGE);
            }
            for (int i = 0; i < reads.size(); i++) {
                if (failure == null) {
                    reads.get(i).reply.complete(found.get(i));
                } else {
                    reads.get(i).reply.completeExceptionally(Futures.unwrap(failure));
                }
            }
            if (timedOut) {
                // The I/O thread may be stalled, and a read has no deadline until it is sent.
                sendWaiting();
            }
        });
    }

    private static boolean holdsLargeValue(List<Entry> entries) {
        for (Entry entry : entries) {
            StoredValue value = entry.value();
            if (value != null && value.payload() != null && value.payload().bytes().length > LARGE_VALUE) {
                return true;
            }
        }
        return false;
    }
}
