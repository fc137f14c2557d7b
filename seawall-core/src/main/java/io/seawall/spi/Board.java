package io.seawall.spi;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where a fleet keeps the little that all of its nodes need to know. It has sections of named posts, each of which
 * expires by itself. Operations on one section are atomic, and the rules of {@link Store} for futures apply.
 */
public interface Board {

    /** The most live posts in a section. A {@link #post} that would exceed it fails whole. */
    int MAX_POSTS = 25_000;

    /** Returns the drafts that a notice carries, so that nodes need not read a large section to learn of them. */
    static List<Draft> headlinesOf(List<Draft> drafts) {
        return drafts.stream()
                .filter(draft -> draft.name().length() + draft.body().length() <= 1_000)
                .limit(16)
                .toList();
    }

    /** Returns the namespaces, of those that share the store, that have this section. It may walk the whole store. */
    default CompletableFuture<Set<String>> namespacesWith(String section) {
        return CompletableFuture.completedFuture(Set.of());
    }

    /** Returns a number that differs after every change to the section; zero if there is none. One plain command. */
    CompletableFuture<Long> version(String section);

    /** Returns the section's live posts. Damaged ones are left out. */
    CompletableFuture<Page> read(String section);

    /**
     * Makes, replaces or removes up to 1,000 posts, and sends {@code boardChanged} if asked to. Of drafts that share a
     * name, the last counts.
     */
    CompletableFuture<Void> post(String section, List<Draft> drafts, boolean announce);

    /**
     * Posts and sends {@code boardChanged} only if the live post of that name has the expected body, and returns
     * whether it did.
     *
     * @param expectedBody null to expect that there is no such post
     */
    CompletableFuture<Boolean> postIf(String section, Draft draft, @Nullable String expectedBody);

    /**
     * A post to be made.
     *
     * @param life in nanoseconds from now; zero removes the post, and {@link Lifetime#FOREVER} keeps it for good
     */
    record Draft(String name, String body, long life) {}

    /** A live post. {@code since} is when it was first made: replacing a live post keeps it. */
    record Post(String body, Instant since, Instant until) {}

    /**
     * A section as one reply showed it.
     *
     * @param time the store's clock at the moment when the node's showed {@code nodeTime}
     */
    record Page(long version, Instant time, long nodeTime, Map<String, Post> posts) {}
}
