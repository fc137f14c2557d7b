package io.seawall.testing;

import io.seawall.testing.FaultProxy.Direction;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;

/** One connection through a {@link FaultProxy}. Bytes keep their order under every fault, as they do in TCP. */
public final class ProxiedConnection {
    private static final int CONNECT_MILLIS = 1_000;

    private final Pipe toServer;
    private final Pipe toClient;

    private ProxiedConnection(Socket client, Socket server, Duration latency) {
        this.toServer = new Pipe(client, server, latency, this::closeIfFinished);
        this.toClient = new Pipe(server, client, latency, this::closeIfFinished);
    }

    static ProxiedConnection open(Socket client, int serverPort, Duration latency) throws IOException {
        Socket server = new Socket();
        try {
            server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort), CONNECT_MILLIS);
            server.setTcpNoDelay(true);
            client.setTcpNoDelay(true);
            return new ProxiedConnection(client, server, latency);
        } catch (IOException e) {
            Pipe.closeQuietly(server);
            Pipe.closeQuietly(client);
            throw e;
        }
    }

    /** Returns whether the client still has its end open. */
    public boolean isOpen() {
        return toServer.isReading();
    }

    /** Returns whether the client has sent {@code SUBSCRIBE} or a similar command. */
    public boolean isSubscription() {
        return toServer.sawSubscribe();
    }

    /** Returns how many bytes wait in the proxy, held or delayed. */
    public long waitingBytes(Direction direction) {
        return pipes(direction).stream().mapToLong(Pipe::waitingBytes).sum();
    }

    /** Closes both ends and drops what is held. */
    public void cut() {
        pipes(Direction.BOTH).forEach(Pipe::abort);
    }

    /** Drops traffic and leaves the connection open. Once a byte is lost, that direction is silent for good. */
    public void swallow(Direction direction) {
        pipes(direction).forEach(pipe -> pipe.swallow(true));
    }

    /** Keeps traffic back until {@link #release}, even if its sender closes the connection meanwhile. */
    public void hold(Direction direction) {
        pipes(direction).forEach(pipe -> pipe.hold(true));
    }

    /** Delivers what is held, and holds no more. */
    public void release() {
        pipes(Direction.BOTH).forEach(pipe -> pipe.hold(false));
    }

    /** Delivers what is sent from now on this much later. */
    public void delay(Direction direction, Duration delay) {
        pipes(direction).forEach(pipe -> pipe.delay(delay));
    }

    /** Carries no more than this in each direction, from now on. */
    public void throttle(long bytesPerSecond) {
        pipes(Direction.BOTH).forEach(pipe -> pipe.throttle(bytesPerSecond));
    }

    /** Ends every fault and releases what is held. A direction that has lost bytes stays silent. */
    public void heal() {
        pipes(Direction.BOTH).forEach(pipe -> pipe.swallow(false));
        delay(Direction.BOTH, Duration.ZERO);
        throttle(Long.MAX_VALUE);
        release();
    }

    void start() {
        pipes(Direction.BOTH).forEach(Pipe::start);
    }

    boolean isFinished() {
        return toServer.isDrained() && (toClient.isDrained() || toServer.hasLostBytes());
    }

    private void closeIfFinished() {
        if (isFinished()) {
            cut();
        }
    }

    private List<Pipe> pipes(Direction direction) {
        return switch (direction) {
            case TO_SERVER -> List.of(toServer);
            case TO_CLIENT -> List.of(toClient);
            case BOTH -> List.of(toServer, toClient);
        };
    }
}
