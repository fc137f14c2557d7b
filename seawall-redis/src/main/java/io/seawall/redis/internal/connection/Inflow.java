package io.seawall.redis.internal.connection;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;

/**
 * Notices that a large reply is arriving on a connection. The commands behind it cannot be answered meanwhile, though the
 * server is well, so their time starts again with each piece of it.
 */
public final class Inflow extends ChannelInboundHandlerAdapter {
    private static final int LARGE_REPLY = 64 << 10;

    private final ThreadLocal<Inflow> reading;
    private volatile long bytesSinceReply;
    private volatile boolean sawLargeReply;
    private volatile long largeReplyAt;

    /** @param reading is given this, on the I/O thread, before each of the connection's replies is handled */
    Inflow(ThreadLocal<Inflow> reading) {
        this.reading = reading;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        long before = bytesSinceReply;
        if (message instanceof ByteBuf bytes) {
            bytesSinceReply = before + bytes.readableBytes();
        }
        // Judged by the earlier bytes, since these may be many small replies.
        if (before >= LARGE_REPLY) {
            largeReplyAt = System.nanoTime();
            sawLargeReply = true;
        }
        reading.set(this);
        context.fireChannelRead(message);
    }

    /** Notes that a reply has been read to its end. */
    public void replied() {
        bytesSinceReply = 0;
    }

    /** Returns the nanoseconds that are left of a timeout that began with the last piece of a large reply. */
    public long leftOf(Duration timeout) {
        return sawLargeReply ? largeReplyAt + timeout.toNanos() - System.nanoTime() : 0;
    }
}
