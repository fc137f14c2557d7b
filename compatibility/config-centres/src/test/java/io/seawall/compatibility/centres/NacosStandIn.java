package io.seawall.compatibility.centres;

import com.alibaba.nacos.api.config.remote.request.ConfigBatchListenRequest;
import com.alibaba.nacos.api.config.remote.request.ConfigChangeNotifyRequest;
import com.alibaba.nacos.api.config.remote.request.ConfigQueryRequest;
import com.alibaba.nacos.api.config.remote.response.ConfigChangeBatchListenResponse;
import com.alibaba.nacos.api.config.remote.response.ConfigQueryResponse;
import com.alibaba.nacos.api.grpc.auto.BiRequestStreamGrpc;
import com.alibaba.nacos.api.grpc.auto.Payload;
import com.alibaba.nacos.api.grpc.auto.RequestGrpc;
import com.alibaba.nacos.api.remote.request.ServerCheckRequest;
import com.alibaba.nacos.api.remote.response.HealthCheckResponse;
import com.alibaba.nacos.api.remote.response.Response;
import com.alibaba.nacos.api.remote.response.ServerCheckResponse;
import com.alibaba.nacos.common.remote.PayloadRegistry;
import com.alibaba.nacos.common.remote.client.grpc.GrpcUtils;
import com.alibaba.nacos.common.utils.MD5Utils;
import com.alibaba.nacos.shaded.io.grpc.Server;
import com.alibaba.nacos.shaded.io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import com.alibaba.nacos.shaded.io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;

/** Speaks enough of Nacos's gRPC protocol to serve one document and announce its changes. */
final class NacosStandIn implements AutoCloseable {
    static final String DELETED = "";
    private static final String GROUP = "DEFAULT_GROUP";

    private final Set<StreamObserver<Payload>> clients = new HashSet<>();
    private final String dataId;
    private final Server server;
    private String content = "";
    private String tenant = "";

    NacosStandIn(String dataId) throws IOException {
        this.dataId = dataId;
        PayloadRegistry.init();
        server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(new Requests())
                .addService(new Pushes())
                .build()
                .start();
    }

    String address() {
        return "127.0.0.1:" + server.getPort();
    }

    synchronized void publish(String document) {
        content = document;
        Payload notice = GrpcUtils.convert(ConfigChangeNotifyRequest.build(dataId, GROUP, tenant));
        clients.forEach(client -> client.onNext(notice));
    }

    private synchronized Response answer(Object request) {
        String digest = content.equals(DELETED) ? "" : MD5Utils.md5Hex(content, "UTF-8");
        if (request instanceof ServerCheckRequest) {
            return new ServerCheckResponse("connection", false);
        }
        if (request instanceof ConfigQueryRequest query) {
            tenant = query.getTenant();
            if (content.equals(DELETED)) {
                return ConfigQueryResponse.buildFailResponse(ConfigQueryResponse.CONFIG_NOT_FOUND, "not found");
            }
            ConfigQueryResponse found = ConfigQueryResponse.buildSuccessResponse(content);
            found.setMd5(digest);
            return found;
        }
        if (request instanceof ConfigBatchListenRequest listen) {
            ConfigChangeBatchListenResponse changes = new ConfigChangeBatchListenResponse();
            listen.getConfigListenContexts().stream()
                    .filter(held -> !digest.equals(held.getMd5()))
                    .forEach(held -> changes.addChangeConfig(held.getDataId(), held.getGroup(), held.getTenant()));
            return changes;
        }
        return new HealthCheckResponse();
    }

    private synchronized void join(StreamObserver<Payload> client) {
        clients.add(client);
    }

    private synchronized void leave(StreamObserver<Payload> client) {
        clients.remove(client);
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private final class Requests extends RequestGrpc.RequestImplBase {
        @Override
        public void request(Payload request, StreamObserver<Payload> reply) {
            reply.onNext(GrpcUtils.convert(answer(GrpcUtils.parse(request))));
            reply.onCompleted();
        }
    }

    private final class Pushes extends BiRequestStreamGrpc.BiRequestStreamImplBase {
        @Override
        public StreamObserver<Payload> requestBiStream(StreamObserver<Payload> client) {
            join(client);
            return new StreamObserver<>() {
                @Override
                public void onNext(Payload acknowledgement) {}

                @Override
                public void onError(Throwable failure) {
                    leave(client);
                }

                @Override
                public void onCompleted() {
                    leave(client);
                }
            };
        }
    }
}
