package io.seawall.spring.internal.annotations;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.EvaluationContext;

/** The {@code @EvictTags} of one call. */
final class TagEviction {
    private final List<TagExpression> tags;
    private final @Nullable TagExpression condition;
    private final Function<@Nullable Object, EvaluationContext> contextWithResult;
    private final Map<TagExpression, List<String>> earlyTags = new HashMap<>();
    private @Nullable Boolean earlyCondition;

    TagEviction(
            List<TagExpression> tags,
            @Nullable TagExpression condition,
            Function<@Nullable Object, EvaluationContext> contextWithResult) {
        this.tags = tags;
        this.condition = condition;
        this.contextWithResult = contextWithResult;
    }

    boolean usesResult() {
        return (condition != null && condition.usesResult()) || tags.stream().anyMatch(TagExpression::usesResult);
    }

    /** Evaluates what may need the caller's thread, for a method whose result comes on another. */
    void evaluateEarly() {
        EvaluationContext context = contextWithResult.apply(null);
        try {
            if (condition != null && condition.needsCallersThread()) {
                earlyCondition = condition.holdsIn(context);
            }
            for (TagExpression each : tags) {
                if (each.needsCallersThread() && !Boolean.FALSE.equals(earlyCondition)) {
                    earlyTags.put(each, each.tagsIn(context));
                }
            }
        } catch (RuntimeException tooEarly) {
            // The rest is evaluated after the method, and fails the call then if the condition holds.
        }
    }

    /** Passes on each tag that the call evicts. Those before an expression that fails are still passed on. */
    void forEachTag(@Nullable Object result, Consumer<String> evict) {
        EvaluationContext context = contextWithResult.apply(result);
        if (earlyCondition != null ? earlyCondition : (condition == null || condition.holdsIn(context))) {
            for (TagExpression each : tags) {
                List<String> early = earlyTags.get(each);
                (early != null ? early : each.tagsIn(context)).forEach(evict);
            }
        }
    }
}
