package io.seawall.testing.store;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.Board;
import io.seawall.spi.Board.Draft;
import io.seawall.spi.Board.Page;
import io.seawall.spi.Board.Post;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Short words for the commands on one section of the board. */
abstract class BoardContract extends StoreContract {
    static final String SECTION = "news";
    static final long HOUR = Duration.ofHours(1).toNanos();

    Board board() {
        return store.board();
    }

    void post(Draft... drafts) {
        board().post(SECTION, List.of(drafts), false).join();
    }

    boolean postIf(String name, String body, String expected) {
        return board().postIf(SECTION, draft(name, body), expected).join();
    }

    long version() {
        return board().version(SECTION).join();
    }

    Page page() {
        return board().read(SECTION).join();
    }

    Map<String, Post> posts() {
        return page().posts();
    }

    Map<String, String> bodies() {
        return posts().entrySet().stream()
                .collect(toMap(Map.Entry::getKey, post -> post.getValue().body()));
    }

    /** Races to make a post that readers do not see yet. */
    void assertOneRacerWins(String name) {
        List<CompletableFuture<Boolean>> racers = IntStream.range(0, 20)
                .mapToObj(n -> board().postIf(SECTION, draft(name, "racer " + n), null))
                .toList();
        List<Boolean> won = racers.stream().map(CompletableFuture::join).toList();

        assertThat(won).containsOnlyOnce(true);
        assertThat(bodies()).containsEntry(name, "racer " + won.indexOf(true));
    }

    static Draft draft(String name, String body) {
        return new Draft(name, body, HOUR);
    }

    static Draft removal(String name) {
        return new Draft(name, "", 0);
    }
}
