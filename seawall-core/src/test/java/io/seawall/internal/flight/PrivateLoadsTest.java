package io.seawall.internal.flight;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.ReadOptions;
import io.seawall.Seawall;
import io.seawall.SeawallCache;
import io.seawall.spi.Caller;
import io.seawall.testing.fixture.Fleet.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Results that are for one caller alone: uncommitted, vetoed, or loaded past the cache. */
class PrivateLoadsTest extends WaitingTestBase {
    private static final ReadOptions<String> VETO = PLAIN.storeIf(value -> "public".equals(value));
    private static final ReadOptions<String> BYPASS = PLAIN.by(new Caller() {
        @Override
        public boolean bypassesCache() {
            return true;
        }
    });

    private final List<Caller.UncommittedValue> kept = new ArrayList<>();

    @Test
    void aWritersLoadTakesNoLeaseAndIsCountedButNotStored() {
        SeawallCache<String, String> cache = cache();
        SlowRead writer = read(cache, WRITER);
        SlowRead plain = read(cache);
        assertThat(plain.loading).isTrue();

        writer.load.complete("uncommitted");

        assertThat(writer.result).isCompletedWithValue("uncommitted");
        assertThat(plain.result).isNotDone();
        assertThat(cache.getIfPresent(KEY)).isNull();
        assertThat(cache.stats().loads()).isOne();
    }

    @Test
    void aWriterTakesACachedValue() {
        SeawallCache<String, String> cache = cache();
        cache.put(KEY, "cached");

        assertThat(read(cache, WRITER).result).isCompletedWithValue("cached");
    }

    @Test
    void holdingAConnectionDoesNotUndoTheWrites() {
        SeawallCache<String, String> cache = cache();

        read(cache, WRITER.holdingConnection()).load.complete("uncommitted");

        assertThat(cache.getIfPresent(KEY)).isNull();
    }

    @Test
    void aWritersNestedReadsAreNotStored() {
        SeawallCache<String, String> cache = cache();

        String value =
                cache.get(KEY, key -> cache.get("a") + cache.getAll(List.of("b"), keys -> Map.of("b", "x")), WRITER);

        assertThat(value).isEqualTo("v1{b=x}");
        assertThat(Stream.of(KEY, "a", "b"))
                .allSatisfy(key -> assertThat(cache.getIfPresent(key)).isNull());
    }

    @ParameterizedTest
    @CsvSource({"value, false", "value, true", ", false", ", true"})
    void aLoadThatTurnsOutToBeUncommittedIsNotShared(String value, boolean vetoed) {
        Node node = node(builder -> {});
        List<SlowRead> reads = arrivingTogether(
                node, cacheOn(node.seawall()), List.of(writingInLoader().storeIf(any -> !vetoed), PLAIN));
        SlowRead writer = reads.get(0);
        SlowRead waiter = reads.get(1);

        writer.load.complete(value);

        assertThat(writer.result).isCompletedWithValue(value);
        assertThat(waiter.loading).isTrue();
        assertThat(waiter.result).isNotDone();
        assertThat(kept).hasSize(vetoed ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExceptionAboutUncommittedRowsIsNotShared(boolean fromLoader) {
        SeawallCache<String, String> cache = cache();
        SlowRead writer = read(cache, writingInLoader().storeIf(value -> {
            throw new IllegalStateException(value);
        }));
        SlowRead waiter = read(cache);

        if (fromLoader) {
            writer.load.completeExceptionally(new IllegalStateException("uncommitted"));
        } else {
            writer.load.complete("uncommitted");
        }

        assertFailedWith(IllegalStateException.class, writer);
        waiter.load.complete("committed");
        assertThat(waiter.result).isCompletedWithValue("committed");
    }

    @Test
    void anUncommittedValueIsStoredAtTheCommitWithNoFurtherLoad() {
        SeawallCache<String, String> cache = cache();
        Caller.UncommittedValue value = loadUncommitted(cache);
        assertThat(value.get()).isEqualTo("mine");
        assertThat(value.size()).isPositive();
        assertThat(cache.getIfPresent(KEY)).isNull();

        assertThat(value.store()).isCompleted();

        assertThat(cache().getIfPresent(KEY)).isEqualTo("mine");
        assertThat(cache.stats().loads()).isOne();
    }

    @Test
    void anUncommittedReloadReplacesTheOldValueAtTheCommit() {
        SeawallCache<String, String> cache = cache("strategy=refresh-ahead", "reload=caller");
        cache.put(KEY, "old");
        pass(80);
        Caller.UncommittedValue value = loadUncommitted(cache);
        assertThat(cache.getIfPresent(KEY)).isEqualTo("old");

        value.store();

        assertThat(cache.getIfPresent(KEY)).isEqualTo("mine");
    }

    @ParameterizedTest
    @CsvSource({"invalidate,", "clear,", "put, theirs", "load, theirs", "loading, mine", "minute,"})
    void anUncommittedValueIsStoredOnlyIfTheKeyHasNotMovedOn(String meanwhile, String expected) {
        Caller.UncommittedValue value = loadUncommitted(cache());
        SeawallCache<String, String> other = cache();
        passMillis(1);
        switch (meanwhile) {
            case "invalidate" -> other.invalidate(KEY);
            case "clear" -> other.clear();
            case "put" -> other.put(KEY, "theirs");
            case "load" -> read(other).load.complete("theirs");
            case "loading" -> read(other);
            default -> pass(60);
        }

        assertThat(value.store()).isCompleted();

        assertThat(other.getIfPresent(KEY)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void storingAnUncommittedValueNeverFails(boolean closed) {
        Node node = node(builder -> {});
        Caller.UncommittedValue value = loadUncommitted(cacheOn(node.seawall()));
        if (closed) {
            node.seawall().close();
        } else {
            node.link().commands().fail();
        }

        assertThat(value.store()).isCompleted();
    }

    @Test
    void withNoSnapshotTimeAnUncommittedValueIsNotOfferedForStoring() {
        read(cache(), PLAIN.by(writingInLoader().caller())).load.complete("mine");

        assertThat(kept).isEmpty();
    }

    @Test
    void aBypassNeitherTakesNorStoresAValue() {
        SeawallCache<String, String> cache = cache("local=all");
        cache.put(KEY, "cached");
        assertThat(cache.get(KEY)).isEqualTo("cached");

        assertThat(cache.get(KEY, key -> "own", BYPASS)).isEqualTo("own");
        assertThat(read(cache, BYPASS).loading).isTrue();

        assertThat(cache.get(KEY)).isEqualTo("cached");
    }

    @Test
    void privateLoadsAreLimited() {
        SeawallCache<String, String> cache = cache("max-loads=2");
        List<SlowRead> reads = reads(3, cache, BYPASS);
        assertThat(loading(reads)).hasSize(2);

        reads.get(0).load.complete("own");

        assertThat(loading(reads)).hasSize(3);
    }

    @Test
    void closingFailsThePrivateLoadsThatAreQueued() {
        Seawall node = node("max-loads=1");
        SeawallCache<String, String> cache = cacheOn(node);
        readSlowly(cache, "other", HOLDER);
        List<SlowRead> queued = List.of(read(cache, BYPASS), read(cache, WRITER));

        node.close();

        assertThat(queued).allSatisfy(read -> assertFailedWith(IllegalStateException.class, read));
        assertThat(loading(queued)).isEmpty();
    }

    @Test
    void afterAVetoTheWaitersLoadSideBySideAndEachGetsItsOwn() {
        SeawallCache<String, String> cache = cache();
        List<SlowRead> reads = reads(5, cache, VETO);
        assertThat(loading(reads)).hasSize(1);

        reads.get(0).load.complete("for 0");

        assertThat(loading(reads)).isEqualTo(reads);
        for (int i = 0; i < reads.size(); i++) {
            reads.get(i).load.complete("for " + i);
            assertThat(reads.get(i).result).isCompletedWithValue("for " + i);
        }
        assertThat(cache.getIfPresent(KEY)).isNull();
    }

    @Test
    void loadsAreMergedAgainOnceAResultCanBeShared() {
        SeawallCache<String, String> cache = cache();
        read(cache, VETO).load.complete("personal");
        read(cache, VETO).load.complete("public");
        assertThat(cache.getIfPresent(KEY)).isEqualTo("public");
        cache.invalidate(KEY);

        assertThat(loading(reads(3, cache, VETO))).hasSize(1);
    }

    @Test
    void aVetoedNullIsSharedButNotStored() {
        Node node = node(builder -> {});
        SeawallCache<String, String> cache = cacheOn(node.seawall());
        List<SlowRead> reads = arrivingTogether(node, cache, List.of(VETO, VETO, VETO));

        reads.get(0).load.complete(null);

        assertAllGot(null, reads);
        assertThat(cache.getOrDefault(KEY, "absent")).isEqualTo("absent");
    }

    private Caller.UncommittedValue loadUncommitted(SeawallCache<String, String> cache) {
        read(cache, writingInLoader()).load.complete("mine");
        assertThat(kept).hasSize(1);
        return kept.get(0);
    }

    /** A transaction that begins now, and is found to have written only when its load ends. */
    private ReadOptions<String> writingInLoader() {
        return PLAIN.since(clock.nanoTime()).by(new Caller() {
            @Override
            public boolean loadedUncommitted() {
                return true;
            }

            @Override
            public void keepUntilCommit(UncommittedValue value) {
                kept.add(value);
            }
        });
    }
}
