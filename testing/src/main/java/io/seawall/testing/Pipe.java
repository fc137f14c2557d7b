package io.seawall.testing;

import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One direction of a {@link ProxiedConnection}: a reader, a bounded queue and a writer. */
final class Pipe {
    private static final int MAX_WAITING_BYTES = 4 << 20;

    /** A client subscribes right after its handshake, so only the first bytes are searched. */
    private static final int OPENING_BYTES = 2_048;

    private static final class Chunk {
        final byte[] bytes;
        final long due;

        Chunk(byte[] bytes, long due) {
            this.bytes = bytes;
            this.due = due;
        }
    }

    private final Socket from;
    private final Socket to;
    private final Duration latency;
    private final Runnable onDrained;
    private final Deque<Chunk> waiting = new ArrayDeque<>();
    private final StringBuilder opening = new StringBuilder();
    private final Thread reader = new Thread(this::readAll, "fault-proxy-read");
    private final Thread writer = new Thread(this::writeAll, "fault-proxy-write");

    private long waitingBytes;
    private Duration delay = Duration.ZERO;
    private long nanosPerKilobyte;
    private long lastDue = System.nanoTime();
    private boolean held;
    private boolean swallowing;
    private volatile boolean lostBytes;
    private volatile boolean reading = true;
    private volatile boolean drained;

    Pipe(Socket from, Socket to, Duration latency, Runnable onDrained) {
        this.from = from;
        this.to = to;
        this.latency = latency;
        this.onDrained = onDrained;
    }

    void start() {
        reader.setDaemon(true);
        writer.setDaemon(true);
        reader.start();
        writer.start();
    }

    synchronized void hold(boolean on) {
        held = on;
        notifyAll();
    }

    synchronized void swallow(boolean on) {
        swallowing = on;
    }

    synchronized void delay(Duration added) {
        delay = added;
    }

    synchronized void throttle(long bytesPerSecond) {
        nanosPerKilobyte = 1_024_000_000_000L / bytesPerSecond;
    }

    synchronized long waitingBytes() {
        return waitingBytes;
    }

    synchronized boolean sawSubscribe() {
        return opening.indexOf("SUBSCRIBE\r\n") >= 0;
    }

    boolean isReading() {
        return reading;
    }

    boolean isDrained() {
        return drained;
    }

    boolean hasLostBytes() {
        return lostBytes;
    }

    synchronized void abort() {
        closeQuietly(from);
        closeQuietly(to);
        reading = false;
        reader.interrupt();
        writer.interrupt();
    }

    private void readAll() {
        byte[] buffer = new byte[16_384];
        try {
            int count;
            while ((count = from.getInputStream().read(buffer)) >= 0) {
                offer(Arrays.copyOf(buffer, count));
            }
        } catch (IOException | InterruptedException ended) {
            // A reset ends the stream as a close does.
        }
        synchronized (this) {
            reading = false;
            notifyAll();
        }
    }

    private synchronized void offer(byte[] bytes) throws InterruptedException {
        if (opening.length() < OPENING_BYTES) {
            opening.append(new String(bytes, StandardCharsets.ISO_8859_1));
        }
        if (swallowing || lostBytes) {
            lostBytes = true;
            return;
        }
        while (waitingBytes >= MAX_WAITING_BYTES) {
            wait();
        }
        long due = System.nanoTime() + latency.toNanos() + delay.toNanos();
        lastDue = nanosPerKilobyte == 0 ? due : Math.max(due, lastDue) + bytes.length * nanosPerKilobyte / 1_024;
        waiting.add(new Chunk(bytes, lastDue));
        waitingBytes += bytes.length;
        notifyAll();
    }

    private void writeAll() {
        try {
            Chunk chunk;
            while ((chunk = next()) != null) {
                deliver(chunk);
            }
            if (!lostBytes) {
                to.shutdownOutput();
            }
        } catch (IOException | InterruptedException cut) {
            // Nobody is left to tell.
        }
        drained = true;
        onDrained.run();
    }

    private synchronized @Nullable Chunk next() throws InterruptedException {
        while (waiting.isEmpty() ? reading : held) {
            wait();
        }
        return waiting.peek();
    }

    private void deliver(Chunk chunk) throws InterruptedException {
        // Parking, unlike wait and sleep, is exact to well under a millisecond.
        for (long left = chunk.due - System.nanoTime(); left > 0; left = chunk.due - System.nanoTime()) {
            LockSupport.parkNanos(left);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
        synchronized (this) {
            waiting.remove();
            waitingBytes -= chunk.bytes.length;
            notifyAll();
        }
        try {
            to.getOutputStream().write(chunk.bytes);
        } catch (IOException receiverGone) {
            // The other direction may still have held bytes to deliver, so the connection stays.
        }
    }

    static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // It is closed either way.
        }
    }
}
