package io.seawall.internal.codec;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Writes or reads a deeply nested value on a thread of its own, while the caller waits. Only the part of a stack that
 * is used takes memory.
 */
final class LargeStack {
    private static final long FOR_WRITING = 32L << 20;

    /** Larger, so that what one node could write, another can read. */
    private static final long FOR_READING = 128L << 20;

    /** The work may need a lock that the caller holds. */
    private static final long MAX_SECONDS = 30;

    private LargeStack() {}

    static <T extends @Nullable Object> T write(Callable<T> work) throws IOException {
        return call(work, FOR_WRITING);
    }

    static <T extends @Nullable Object> T read(Callable<T> work) throws IOException {
        return call(work, FOR_READING);
    }

    private static <T extends @Nullable Object> T call(Callable<T> work, long stackSize) throws IOException {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(null, task, "seawall-deep-value", stackSize);
        thread.setDaemon(true);
        thread.start();
        try {
            return task.get(MAX_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException wrapped) {
            Throwable failure = wrapped.getCause();
            if (failure instanceof IOException checked) {
                throw checked;
            } else if (failure instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw failure instanceof StackOverflowError ? new TooDeep() : new IOException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (TimeoutException stuck) {
            throw new IOException("A deeply nested value took over " + MAX_SECONDS + " s", stuck);
        }
    }

    static final class TooDeep extends IOException {
        TooDeep() {
            super("it is nested too deeply");
        }
    }
}
