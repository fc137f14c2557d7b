package io.seawall.spring.internal.annotations;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Gives one subscriber the elements of a {@code Flux} that is cached as a list. If the method runs for this subscriber,
 * they pass as they come. Otherwise the subscriber gets those of the list that the cache answers with.
 */
final class ElementRelay {
    /** How long a run may go on after its subscriber has left. An endless one would hold a load permit for ever. */
    static final Duration LINGER = Duration.ofMinutes(1);

    private final FluxSink<Object> subscriber;
    private final Sinks.One<Boolean> left = Sinks.one();

    /** The end of the one run or cached answer that feeds the subscriber. A background reload comes too late. */
    private final AtomicReference<@Nullable CompletableFuture<?>> feeder = new AtomicReference<>();

    /** Gets a call's value, and subscribes to {@code load} each time that it needs the method's. */
    interface Call {
        CompletableFuture<@Nullable Object> run(Mono<?> load);
    }

    private ElementRelay(FluxSink<Object> subscriber) {
        this.subscriber = subscriber;
    }

    /** Takes {@code keep} to give the instance that goes into the list. */
    static Flux<Object> of(Flux<Object> source, UnaryOperator<Object> keep, Duration linger, Call call) {
        // The sink's buffer holds no more elements than the list does.
        return Flux.create(subscriber -> {
            ElementRelay relay = new ElementRelay(subscriber);
            subscriber.onCancel(() -> relay.left.tryEmitValue(true));
            call.run(Mono.defer(() -> relay.collect(source, keep, linger))).whenComplete(relay::end);
        });
    }

    private Mono<List<Object>> collect(Flux<Object> source, UnaryOperator<Object> keep, Duration linger) {
        CompletableFuture<Boolean> run = new CompletableFuture<>();
        return source.map(element -> {
                    if (!feeder.compareAndSet(null, run) && feeder.get() != run) {
                        return element;
                    }
                    Object kept = keep.apply(element);
                    subscriber.next(element);
                    return kept;
                })
                .collectList()
                .timeout(left.asMono().delayElement(linger))
                .doOnSuccess(all -> run.complete(true))
                .doOnError(run::completeExceptionally);
    }

    private void end(@Nullable Object list, @Nullable Throwable failure) {
        CompletableFuture<?> answered = CompletableFuture.completedFuture(true);
        CompletableFuture<?> run = feeder.compareAndExchange(null, answered);
        if (run == null && list instanceof List<?> elements) {
            elements.forEach(subscriber::next);
        }
        (run == null ? answered : run).whenComplete((done, failureOfRun) -> {
            Throwable cause = failure != null ? failure : failureOfRun;
            if (cause == null) {
                subscriber.complete();
            } else if (!subscriber.isCancelled()) {
                subscriber.error(cause);
            }
        });
    }
}
