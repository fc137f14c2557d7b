package io.seawall.internal.memory;

import io.seawall.SeawallException;
import io.seawall.spi.Board;
import io.seawall.spi.Board.Draft;
import io.seawall.spi.Board.Page;
import io.seawall.spi.Board.Post;
import io.seawall.spi.Lifetime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One section of a namespace's {@link Board}, on the heap. */
final class MemoryBoard {
    private Map<String, Post> posts = Map.of();
    private long version;

    synchronized long version() {
        return version;
    }

    synchronized Page read(Instant now, long nodeTime) {
        return new Page(version, now, nodeTime, liveAt(now));
    }

    synchronized void post(List<Draft> drafts, Instant now) {
        post(drafts, now, Math.max(Board.MAX_POSTS, posts.size()));
    }

    private void post(List<Draft> drafts, Instant now, int limit) {
        Map<String, Post> changed = liveAt(now);
        for (Draft draft : drafts) {
            changed.remove(draft.name());
            Post old = posts.get(draft.name());
            if (draft.life() > 0) {
                Instant since = old != null && old.until().isAfter(now) ? old.since() : now;
                Instant until = now.plusNanos(Math.min(draft.life(), Lifetime.FOREVER));
                changed.put(draft.name(), new Post(draft.body(), since, until));
            }
        }
        if (changed.size() > limit) {
            throw new SeawallException("The fleet's board is full: it holds " + Board.MAX_POSTS + " posts at most");
        }
        posts = changed;
        version++;
    }

    synchronized boolean postIf(Draft draft, @Nullable String expectedBody, Instant now) {
        Post live = liveAt(now).get(draft.name());
        if (!Objects.equals(live == null ? null : live.body(), expectedBody)) {
            return false;
        }
        post(List.of(draft), now, Integer.MAX_VALUE);
        return true;
    }

    private Map<String, Post> liveAt(Instant now) {
        Map<String, Post> live = new HashMap<>(posts);
        live.values().removeIf(post -> !post.until().isAfter(now));
        return live;
    }
}
