package io.seawall.internal.support;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** An executor that reports a task that will never run, instead of throwing at whoever submitted it. */
@FunctionalInterface
public interface TaskRunner {

    void run(Runnable task, Consumer<RuntimeException> refused);

    static TaskRunner on(Executor executor) {
        return (task, refused) -> {
            try {
                executor.execute(task);
            } catch (RejectedExecutionException rejection) {
                refused.accept(rejection);
            }
        };
    }
}
