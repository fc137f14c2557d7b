package io.seawall.spring.internal.annotations;

import java.util.function.Supplier;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.ContinuationInterceptor;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.CoroutineDispatcher;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.reactor.MonoKt;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Mono;

/** Calls of Kotlin's suspending functions, which reach an interceptor as publishers. It is loaded only for those. */
final class Coroutines {
    private Coroutines() {}

    /** Returns whether the caller has a dispatcher, which brings its code back to the threads that it expects. */
    static boolean isDispatched(Object[] arguments) {
        CoroutineContext context = contextOf(arguments);
        return context.get(ContinuationInterceptor.Key) instanceof CoroutineDispatcher dispatcher
                && dispatcher.isDispatchNeeded(context);
    }

    /** Returns the method such that the advice around it also runs in the caller's coroutine context. */
    static Supplier<@Nullable Object> inCallersContext(
            Object[] arguments, ReactiveAdapter adapter, Supplier<@Nullable Object> method) {
        CoroutineContext context = contextOf(arguments).minusKey(Job.Key);
        return () -> adapter.fromPublisher(MonoKt.<Object>mono(context, (scope, continuation) -> method.get())
                .flatMapMany(returned -> returned instanceof Publisher<?> later ? later : Mono.just(returned)));
    }

    private static CoroutineContext contextOf(Object[] arguments) {
        return ((Continuation<?>) arguments[arguments.length - 1]).getContext();
    }
}
