package io.seawall.spring.dropin.meaning;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spring.dropin.Deployment;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** Calls of {@link Cache} itself. */
abstract class ByHandCases extends Cases {
    record Token(String user) implements Serializable {}

    @Test
    void aPutIsFoundAtOnceOnBothNodes() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    seen.add(here(nodes).get(id));
                    here(nodes).put(id, new Token("ann"));
                    seen.add(here(nodes).get(id).get());
                    seen.add(stored(nodes, "hand", id));
                    seen.add(there(nodes).get(id, Token.class));
                    here(nodes).put(id, null);
                    seen.add(stored(nodes, "hand", id));
                    seen.add(there(nodes).get(id, Token.class));
                    seen.add(there(nodes).get(id, () -> "loaded"));
                },
                null,
                new Token("ann"),
                new Token("ann"),
                new Token("ann"),
                null,
                null,
                null);
    }

    @Test
    void aWrongTypeThrows() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    here(nodes).put(id, 7);
                    seen.add(resultOf(() -> there(nodes).get(id, Long.class)));
                    seen.add(resultOf(() -> there(nodes).get(id, String.class)));
                    seen.add(there(nodes).get(id, Number.class));
                    seen.add(there(nodes).get(id, (Class<?>) null));
                    nodes.first.getBean(ResultCases.Methods.class).find(id, () -> "7");
                    seen.add(resultOf(() -> cache(nodes.first, "text").get(id, Integer.class)));
                },
                "IllegalStateException",
                "IllegalStateException",
                7,
                7,
                "IllegalStateException");
    }

    @Test
    void aLoadersExceptionIsWrappedOnce() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    for (Exception failure : List.of(new IOException(), new IllegalStateException())) {
                        seen.add(resultOf(() -> here(nodes).get(id, () -> {
                            throw failure;
                        })));
                    }
                    seen.add(here(nodes).get(id, () -> "tea"));
                    seen.add(here(nodes).get(id, () -> "coffee"));
                    seen.add(there(nodes).get(id, () -> "coffee"));
                },
                "ValueRetrievalException < IOException",
                "ValueRetrievalException < IllegalStateException",
                "tea",
                "tea",
                "tea");
    }

    @Test
    void retrieveGivesAWrapperOrTheLoadedValue() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    seen.add(here(nodes).retrieve(id).get());
                    seen.add(here(nodes)
                            .<String>retrieve(id, () -> CompletableFuture.failedFuture(new IOException()))
                            .exceptionally(Cases::namesOf)
                            .get());
                    seen.add(here(nodes)
                            .retrieve(id, () -> CompletableFuture.completedFuture("tea"))
                            .get());
                    seen.add(here(nodes)
                            .retrieve(id, () -> CompletableFuture.completedFuture("coffee"))
                            .get());
                    seen.add(((Cache.ValueWrapper) there(nodes).retrieve(id).get()).get());
                },
                null,
                "CompletionException < IOException",
                "tea",
                "tea",
                "tea");
    }

    @Test
    void putIfAbsentKeepsWhatIsThereEvenANull() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    seen.add(here(nodes).putIfAbsent(id, null));
                    seen.add(there(nodes).putIfAbsent(id, "tea").get());
                    there(nodes).evict(id);
                    seen.add(here(nodes).putIfAbsent(id, "tea"));
                    seen.add(there(nodes).putIfAbsent(id, "coffee").get());
                    seen.add(here(nodes)
                            .get(id + "own", () -> String.valueOf(here(nodes).putIfAbsent(id + "own", "null"))));
                },
                null,
                null,
                null,
                "tea",
                "null");
    }

    @Test
    void putIfAbsentHasOneWinner() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            bothSee(
                    (nodes, seen) -> {
                        CyclicBarrier together = new CyclicBarrier(8);
                        List<Future<Boolean>> won = IntStream.range(0, 8)
                                .mapToObj(i -> threads.submit(() -> {
                                    together.await();
                                    return (i % 2 == 0 ? here(nodes) : there(nodes)).putIfAbsent(id, true) == null;
                                }))
                                .toList();
                        seen.add(won.stream()
                                .filter(each -> resultOf(each::get).equals(true))
                                .count());
                    },
                    1L);
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void everyKindOfEvictionLandsInAndOutsideTransactions() throws Exception {
        List<Consumer<Cache>> evictions =
                List.of(cache -> cache.evict(id), cache -> cache.evictIfPresent(id), Cache::clear, Cache::invalidate);
        for (Consumer<Cache> eviction : evictions) {
            bothSee(
                    (nodes, seen) -> {
                        here(nodes).put(id, "old");
                        eviction.accept(here(nodes));
                        seen.add(stored(nodes, "hand", id));
                        for (boolean rollBack : List.of(false, true)) {
                            here(nodes).put(id, "old");
                            inTransaction(nodes, status -> {
                                eviction.accept(here(nodes));
                                seen.add(here(nodes).get(id));
                                if (rollBack) {
                                    status.setRollbackOnly();
                                }
                            });
                            seen.add(stored(nodes, "hand", id));
                        }
                    },
                    "absent",
                    null,
                    "absent",
                    null,
                    "absent");
        }
    }

    @Test
    void aTransactionSeesItsOwnChangesInTheirOrder() throws Exception {
        bothSee(
                (nodes, seen) -> {
                    here(nodes).put(id, "old");
                    inTransaction(nodes, status -> {
                        here(nodes).put(id, "first");
                        seen.add(here(nodes).putIfAbsent(id, "second").get());
                        here(nodes).evict(id);
                        seen.add(here(nodes).putIfAbsent(id, "third"));
                        seen.add(here(nodes).get(id, String.class));
                        seen.add(here(nodes).putIfAbsent(id + "lock", "held"));
                        seen.add(there(nodes).putIfAbsent(id + "lock", "taken").get());
                    });
                    seen.add(stored(nodes, "hand", id));
                },
                "first",
                null,
                "third",
                null,
                "held",
                "third");
    }

    @Test
    void onSeawallEvictIfPresentSaysWhetherItWas() {
        here(both.seawall).put(id, "tea");
        assertThat(List.of(
                        there(both.seawall).evictIfPresent(id),
                        there(both.seawall).evictIfPresent(id)))
                .containsExactly(true, false);
    }

    private static Cache here(Deployment nodes) {
        return cache(nodes.first, "hand");
    }

    private static Cache there(Deployment nodes) {
        return cache(nodes.second, "hand");
    }

    private static void inTransaction(Deployment nodes, Consumer<TransactionStatus> work) {
        new TransactionTemplate(nodes.first.getBean(PlatformTransactionManager.class)).executeWithoutResult(work);
    }
}
