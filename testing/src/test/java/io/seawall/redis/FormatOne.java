package io.seawall.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.redis.internal.connection.ServerClock;
import io.seawall.redis.internal.format.EntryFormat;
import io.seawall.redis.internal.format.KeyLayout;
import io.seawall.redis.internal.format.PubSubChannel;
import io.seawall.spi.Entry;
import io.seawall.spi.StoreListener;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Samples of what format 1 leaves in Redis. Running fleets hold such bytes, so the files are never made again. */
final class FormatOne {
    /** A server time, in microseconds, shortly before the samples were taken. */
    static final long TAKEN_AT = 1_798_697_914_028_000L;

    static final KeyLayout LAYOUT = new KeyLayout("shop");

    private FormatOne() {}

    static byte[] bytes(String name) {
        try (InputStream in = FormatOne.class.getResourceAsStream("/format-1/" + name)) {
            return Objects.requireNonNull(in, name).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> lines(String name) {
        return new String(bytes(name), UTF_8).lines().toList();
    }

    /** Returns a clock on which the node's time is zero at {@link #TAKEN_AT}, and stands still. */
    static ServerClock clock() {
        return new ServerClock(() -> 0, 0, TAKEN_AT);
    }

    static Entry entry(byte[] bytes) {
        return EntryFormat.decode(bytes, true, clock(), TAKEN_AT);
    }

    /** Returns what a node makes of a message from another. */
    static List<Object> hear(byte[] message) {
        List<Object> heard = new ArrayList<>();
        StoreListener listener = (StoreListener) Proxy.newProxyInstance(
                StoreListener.class.getClassLoader(),
                new Class<?>[] {StoreListener.class},
                (self, method, arguments) -> {
                    heard.addAll(List.of(method.getName(), arguments[0]));
                    return null;
                });
        new PubSubChannel(LAYOUT, 0, 0).deliver(message, listener);
        return heard;
    }
}
