package io.seawall.benchmarks.sizing;

import io.seawall.internal.memory.MemoryServer;
import io.seawall.internal.node.NodeBuilder;
import io.seawall.redis.RedisStore;
import io.seawall.testing.ManualScheduler;
import io.seawall.testing.RedisServer;
import io.seawall.testing.fixture.StoreMeter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** A store that counts its work, and the clock of its nodes. */
interface MeteredStore extends AutoCloseable {

    String label();

    NodeBuilder newNode();

    long now();

    void passUntil(long time);

    /** Returns all the work so far. */
    Work work();

    @Override
    void close();

    /** Commands, and the bytes that the store received and sent. */
    record Work(double commands, double bytesIn, double bytesOut) {
        Work plus(Work other, double times) {
            return new Work(
                    commands + times * other.commands,
                    bytesIn + times * other.bytesIn,
                    bytesOut + times * other.bytesOut);
        }

        Work dividedBy(double units) {
            return new Work(commands / units, bytesIn / units, bytesOut / units);
        }
    }

    /** A Redis of its own, by its own counts. Commands inside scripts count. */
    final class OnRedis implements MeteredStore {
        private final RedisServer redis = RedisServer.start();
        private Work ofLooking = new Work(0, 0, 0);

        @Override
        public String label() {
            return "Redis";
        }

        @Override
        public NodeBuilder newNode() {
            return new NodeBuilder().store(RedisStore.connect(redis.uri()));
        }

        @Override
        public long now() {
            return System.nanoTime();
        }

        @Override
        public void passUntil(long time) {
            while (time - now() > 0) {
                LockSupport.parkNanos(time - now());
            }
        }

        @Override
        public Work work() {
            String stats = redis.commands().info("stats");
            Work work = new Work(
                            numberIn(stats, "total_commands_processed"),
                            numberIn(stats, "total_net_input_bytes"),
                            numberIn(stats, "total_net_output_bytes"))
                    .plus(ofLooking, -1);
            ofLooking = ofLooking.plus(new Work(1, 0, stats.length()), 1);
            return work;
        }

        @Override
        public void close() {
            redis.close();
        }

        private static double numberIn(String stats, String name) {
            return Double.parseDouble(Pattern.compile(name + ":(\\d+)")
                    .matcher(stats)
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1));
        }
    }

    /** The in-memory store with a model of tracking, on a simulated clock. A call counts as one command, and bytes are those of the data alone. */
    final class Simulated implements MeteredStore {
        private final ManualScheduler clock = new ManualScheduler();
        private final MemoryServer server = new MemoryServer(clock);
        private Work work = new Work(0, 0, 0);
        private final StoreMeter meter = new StoreMeter(exchange -> work =
                work.plus(new Work(exchange.isMessage() ? 0 : 1, exchange.bytesSent(), exchange.bytesReceived()), 1));

        @Override
        public String label() {
            return "simulated";
        }

        @Override
        public NodeBuilder newNode() {
            return new NodeBuilder()
                    .store(() -> meter.around(TrackingModel.around(
                            server.connect(), clock, () -> work = work.plus(new Work(1, 0, 0), 1))))
                    .scheduler(clock)
                    .executor(Runnable::run);
        }

        @Override
        public long now() {
            return clock.nanoTime();
        }

        @Override
        public void passUntil(long time) {
            clock.advance(Duration.ofNanos(Math.max(0, time - now())));
        }

        @Override
        public Work work() {
            return work;
        }

        @Override
        public void close() {}
    }
}
