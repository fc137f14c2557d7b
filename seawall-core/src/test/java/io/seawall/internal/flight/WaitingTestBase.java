package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.ReadOptions;
import io.seawall.SeawallCache;
import io.seawall.spi.Caller;
import io.seawall.spi.Caller.Pool.Usage;
import io.seawall.testing.fixture.Fault;
import io.seawall.testing.fixture.Fleet.Node;
import io.seawall.testing.fixture.Link.Op;
import io.seawall.testing.fixture.SteppedTestBase;
import java.util.List;
import java.util.stream.Stream;

/** The base of tests of who loads and who waits. All reads are of one key, and their loads last until the test ends them. */
abstract class WaitingTestBase extends SteppedTestBase {
    static final ReadOptions<String> PLAIN = ReadOptions.defaults();
    static final ReadOptions<String> HOLDER = PLAIN.holdingConnection();
    static final ReadOptions<String> WRITER = PLAIN.withUncommittedWrites();
    static final ReadOptions<String> INDEPENDENT = PLAIN.by(new Caller() {
        @Override
        public boolean isIndependent() {
            return true;
        }
    });

    WaitingTestBase() {
        executor = Runnable::run;
    }

    static final class FakePool implements Caller.Pool {
        volatile Usage usage;

        FakePool(Usage usage) {
            this.usage = usage;
        }

        @Override
        public Usage usage() {
            return usage;
        }
    }

    static ReadOptions<String> holding(Caller.Pool... pools) {
        return PLAIN.by(new Caller() {
            @Override
            public List<Pool> connections() {
                return List.of(pools);
            }
        });
    }

    SlowRead read(SeawallCache<String, String> cache) {
        return read(cache, PLAIN);
    }

    SlowRead read(SeawallCache<String, String> cache, ReadOptions<String> options) {
        return readSlowly(cache, KEY, options);
    }

    List<SlowRead> reads(int count, SeawallCache<String, String> cache, ReadOptions<String> options) {
        return Stream.generate(() -> read(cache, options)).limit(count).toList();
    }

    /** Starts reads that all arrive before a load can begin. */
    List<SlowRead> arrivingTogether(Node node, SeawallCache<String, String> cache, List<ReadOptions<String>> callers) {
        Fault slowStore = node.link().replies(Op.READ).hold();
        List<SlowRead> reads =
                callers.stream().map(options -> read(cache, options)).toList();
        slowStore.end();
        return reads;
    }

    /** Gives a cache a history: one load, of another key, that took this long. */
    SeawallCache<String, String> usuallyTaking(long millis, SeawallCache<String, String> cache) {
        SlowRead first = readSlowly(cache, "history " + loads.incrementAndGet());
        passMillis(millis);
        first.load.complete("any");
        return cache;
    }

    /** Lets time pass, and checks that this read's loader starts at its very end. */
    void assertLoadsAfter(long millis, SlowRead read) {
        passMillis(millis - 1);
        assertThat(read.loading).as("loading before %d ms", millis).isFalse();
        passMillis(1);
        assertThat(read.loading).as("loading after %d ms", millis).isTrue();
    }

    static List<SlowRead> loading(List<SlowRead> reads) {
        return reads.stream().filter(read -> read.loading).toList();
    }

    static void assertAllGot(String value, List<SlowRead> reads) {
        assertThat(reads)
                .isNotEmpty()
                .allSatisfy(read -> assertThat(read.result).isCompletedWithValue(value));
    }

    static void assertFailedWith(Class<? extends Throwable> type, SlowRead read) {
        assertThat(read.result).isCompletedExceptionally();
        assertThatThrownBy(read.result::join).cause().isInstanceOf(type);
    }
}
