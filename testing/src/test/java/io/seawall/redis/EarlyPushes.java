package io.seawall.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A loopback proxy that puts pushes ahead of the replies that came with them, which is the order of Redis before 6.2.7. */
final class EarlyPushes implements AutoCloseable {
    private static final Pattern PUSH = Pattern.compile(">2\r\n\\$10\r\ninvalidate\r\n\\*1\r\n\\$\\d+\r\n.*\r\n");

    private final ServerSocket listener;
    private volatile boolean moved;

    private interface Work {
        void run() throws IOException;
    }

    EarlyPushes(int serverPort) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try {
            listener = new ServerSocket(0, 0, loopback);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                Socket server = new Socket(loopback, serverPort);
                inBackground(() -> relay(client, server, UnaryOperator.identity()));
                inBackground(() -> relay(server, client, this::pushesFirst));
            }
        });
    }

    String uri() {
        return "redis://127.0.0.1:" + listener.getLocalPort();
    }

    boolean hasMovedOne() {
        return moved;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private String pushesFirst(String bytes) {
        String reordered = PUSH.matcher(bytes).results().map(MatchResult::group).collect(Collectors.joining())
                + PUSH.matcher(bytes).replaceAll("");
        if (!reordered.equals(bytes)) {
            moved = true;
        }
        return reordered;
    }

    private static void relay(Socket from, Socket to, UnaryOperator<String> change) throws IOException {
        try (from;
                to) {
            byte[] buffer = new byte[64 << 10];
            for (int size; (size = from.getInputStream().read(buffer)) > 0; ) {
                String bytes = change.apply(new String(buffer, 0, size, ISO_8859_1));
                to.getOutputStream().write(bytes.getBytes(ISO_8859_1));
            }
        }
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // One side has gone, which ends the work.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
