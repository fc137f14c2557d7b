package io.seawall.spring.internal.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

class ElementRelayTest {
    private final AtomicReference<CompletableFuture<Object>> load = new AtomicReference<>();

    @Test
    void anEndlessLoadIsGivenUpAfterItsSubscriberHasLeft() {
        Flux<Object> endless = Flux.<Object>just("a").concatWith(Flux.never());
        Flux<Object> relayed = ElementRelay.of(endless, UnaryOperator.identity(), Duration.ZERO, method -> {
            load.set(method.cast(Object.class).toFuture());
            return load.get();
        });

        assertThat(relayed.blockFirst()).isEqualTo("a");
        assertThat(load.get())
                .failsWithin(Duration.ofSeconds(30))
                .withThrowableThat()
                .withCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void aSubscriberThatHasLoadedElementsGetsTheRestAndNoOtherAnswer() {
        Sinks.One<Object> second = Sinks.one();
        Flux<Object> slow = Flux.<Object>just("a").concatWith(second.asMono());
        CompletableFuture<List<Object>> seen = ElementRelay.of(
                        slow, UnaryOperator.identity(), Duration.ZERO, method -> {
                            method.subscribe();
                            return CompletableFuture.completedFuture(List.of("fallback"));
                        })
                .collectList()
                .toFuture();
        second.tryEmitValue("b");

        assertThat(seen).isCompletedWithValue(List.of("a", "b"));
    }
}
