package io.seawall.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A TCP proxy between two loopback ports that misbehaves on request. A fault set here applies to the open connections
 * and to later ones, until {@link #heal}; one set on a {@link ProxiedConnection} applies to it alone.
 *
 * <p>It carries up to 256 connections and buffers up to 4 MB in each direction of each; then the sender waits.
 */
public final class FaultProxy implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 256;

    /** Which traffic a fault applies to. */
    public enum Direction {
        TO_SERVER,
        TO_CLIENT,
        BOTH;

        Set<Direction> ways() {
            return this == BOTH ? EnumSet.of(TO_SERVER, TO_CLIENT) : EnumSet.of(this);
        }
    }

    private final int serverPort;
    private final Duration latency;
    private final ServerSocket listener;
    private final Thread acceptor = new Thread(this::acceptAll, "fault-proxy-accept");
    private final List<ProxiedConnection> connections = new CopyOnWriteArrayList<>();

    private final Set<Direction> swallowed = EnumSet.noneOf(Direction.class);
    private final Set<Direction> held = EnumSet.noneOf(Direction.class);
    private Duration delayToServer = Duration.ZERO;
    private Duration delayToClient = Duration.ZERO;
    private boolean refusing;
    private long accepted;

    private FaultProxy(int serverPort, Duration latency) throws IOException {
        this.serverPort = serverPort;
        this.latency = latency;
        this.listener = new ServerSocket(0, MAX_CONNECTIONS, InetAddress.getLoopbackAddress());
    }

    /** Starts a proxy on a free port for the server on this loopback port. */
    public static FaultProxy to(int serverPort) {
        return to(serverPort, Duration.ZERO);
    }

    /** Starts a proxy that always adds this much to a round trip, half each way, without limiting throughput. */
    public static FaultProxy to(int serverPort, Duration roundTrip) {
        try {
            FaultProxy proxy = new FaultProxy(serverPort, roundTrip.dividedBy(2));
            proxy.acceptor.setDaemon(true);
            proxy.acceptor.start();
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String uri() {
        return "redis://" + RedisServer.HOST + ":" + port();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Returns the connections that their client has not closed, oldest first. */
    public List<ProxiedConnection> connections() {
        return connections.stream().filter(ProxiedConnection::isOpen).toList();
    }

    /** Returns the open connections that have subscribed to a channel. Under TLS none is recognised. */
    public List<ProxiedConnection> subscriptions() {
        return connections().stream().filter(ProxiedConnection::isSubscription).toList();
    }

    /** Returns the open connections that have not subscribed. */
    public List<ProxiedConnection> commandConnections() {
        return connections().stream().filter(each -> !each.isSubscription()).toList();
    }

    /** Returns how many connections clients have opened so far, refused ones included. */
    public synchronized long accepted() {
        return accepted;
    }

    /** Closes the open connections and drops what they hold. New ones are accepted. */
    public synchronized void cut() {
        connections.forEach(ProxiedConnection::cut);
    }

    /** Cuts the open connections, and closes each new one as it arrives. */
    public synchronized void refuse() {
        refusing = true;
        cut();
    }

    /** See {@link ProxiedConnection#swallow}. */
    public synchronized void swallow(Direction direction) {
        swallowed.addAll(direction.ways());
        connections.forEach(each -> each.swallow(direction));
    }

    /** See {@link ProxiedConnection#hold}. */
    public synchronized void hold(Direction direction) {
        held.addAll(direction.ways());
        connections.forEach(each -> each.hold(direction));
    }

    /** Delivers all that is held, also what was sent on connections that their client has since closed. */
    public synchronized void release() {
        held.clear();
        connections.forEach(ProxiedConnection::release);
    }

    /** See {@link ProxiedConnection#delay}. */
    public synchronized void delay(Direction direction, Duration delay) {
        delayToServer = direction == Direction.TO_CLIENT ? delayToServer : delay;
        delayToClient = direction == Direction.TO_SERVER ? delayToClient : delay;
        connections.forEach(each -> each.delay(direction, delay));
    }

    /** Ends every fault and releases what is held. A connection that has lost bytes stays silent. */
    public synchronized void heal() {
        refusing = false;
        swallowed.clear();
        delay(Direction.BOTH, Duration.ZERO);
        release();
        connections.forEach(ProxiedConnection::heal);
    }

    @Override
    public void close() {
        refuse();
        Pipe.closeQuietly(listener);
    }

    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                admit(listener.accept());
            } catch (IOException closedOrServerDown) {
                // The client sees its connection close, as it would without a proxy.
            }
        }
    }

    private synchronized void admit(Socket client) throws IOException {
        accepted++;
        connections.removeIf(ProxiedConnection::isFinished);
        if (refusing || connections.size() >= MAX_CONNECTIONS) {
            client.close();
            return;
        }
        ProxiedConnection connection = ProxiedConnection.open(client, serverPort, latency);
        swallowed.forEach(connection::swallow);
        held.forEach(connection::hold);
        connection.delay(Direction.TO_SERVER, delayToServer);
        connection.delay(Direction.TO_CLIENT, delayToClient);
        connections.add(connection);
        connection.start();
    }
}
