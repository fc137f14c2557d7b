package io.seawall.spring.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Callers that run at once, each on a thread of its own. */
final class Crowd<T> {
    /** Shorter than the time limits of the pools, the row locks and the caches. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final List<Thread> threads = new ArrayList<>();
    private final List<CompletableFuture<T>> results = new ArrayList<>();

    Crowd(int size, IntFunction<T> call) {
        for (int i = 0; i < size; i++) {
            int index = i;
            results.add(CompletableFuture.supplyAsync(() -> call.apply(index), task -> threads.add(new Thread(task))));
        }
        threads.forEach(Thread::start);
    }

    static <T> Crowd<T> one(Supplier<T> call) {
        return new Crowd<>(1, index -> call.get());
    }

    static <T> T elsewhere(Supplier<T> call) {
        return one(call).results().get(0);
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .atMost(PATIENCE);
    }

    static void pass(CountDownLatch gate) {
        try {
            assertThat(gate.await(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .as("the gate opened")
                    .isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Waits until as many callers as the latch counts are here. */
    static void meet(CountDownLatch others) {
        others.countDown();
        pass(others);
    }

    /** Waits until each caller is blocked inside a cached method's call, or has ended. */
    void awaitBlocked() {
        eventually().until(() -> threads.stream().allMatch(thread -> !thread.isAlive() || isBlocked(thread)));
    }

    List<T> results() {
        return results.stream()
                .map(result ->
                        result.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join())
                .toList();
    }

    private static boolean isBlocked(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().startsWith(Prices.class.getName()))
                && (thread.getState() == Thread.State.WAITING || thread.getState() == Thread.State.TIMED_WAITING);
    }
}
