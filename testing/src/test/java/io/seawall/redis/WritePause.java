package io.seawall.redis;

import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.seawall.testing.RedisServer;

/** Holds a server's writes back while its reads go on, to stop a clear between its scan and its removals. */
final class WritePause {
    private final RedisServer server;

    WritePause(RedisServer server) {
        this.server = server;
        client(args().add("PAUSE").add(StoreNode.PATIENCE.toMillis()).add("WRITE"));
    }

    void awaitWriter() {
        StoreNode.eventually().until(() -> server.commands().info("clients").contains("blocked_clients:1"));
    }

    void end() {
        client(args().add("UNPAUSE"));
    }

    private void client(CommandArgs<String, String> args) {
        server.commands().dispatch(CommandType.CLIENT, new StatusOutput<>(StringCodec.UTF8), args);
    }

    private static CommandArgs<String, String> args() {
        return new CommandArgs<>(StringCodec.UTF8);
    }
}
