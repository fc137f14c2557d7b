package io.seawall.testing.store;

import static io.seawall.testing.fixture.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.spi.Board;
import io.seawall.spi.Board.Draft;
import io.seawall.spi.Board.Post;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.store.Peer.Heard;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Backend.class)
class BoardContractTest extends BoardContract {
    private static final long BRIEF = Duration.ofMillis(20).toNanos();

    @Test
    void anUnusedSectionIsEmptyWhateverOtherSectionsAndFleetsPost() {
        board().post("other", List.of(draft("a", "1")), false).join();
        Board foreign = join(site.namespace() + "-other", site.clock()).store.board();
        foreign.post(SECTION, List.of(draft("a", "1")), false).join();

        assertThat(posts()).isEmpty();
        assertThat(version()).isZero();
    }

    @Test
    void namesAndBodiesStayText() {
        Map<String, String> texts = Map.of("version", "1:2:3:", "", "", ":{商品}*", "a\r\nb\0%s");
        texts.forEach((name, body) -> post(draft(name, body)));

        assertThat(bodies()).isEqualTo(texts);
    }

    @Test
    void replacingALivePostKeepsSinceAndMovesItsEnd() {
        post(draft("a", "1"));
        Post first = posts().get("a");
        site.pass(Duration.ofMillis(5));
        post(new Draft("a", "2", 2 * HOUR));

        Post second = posts().get("a");
        assertThat(Duration.between(first.since(), first.until())).hasHours(1);
        assertThat(second.body()).isEqualTo("2");
        assertThat(second.since()).isEqualTo(first.since());
        assertThat(second.until()).isAfter(first.until().plusNanos(HOUR));
    }

    @Test
    void anExpiredPostIsGoneAndItsSuccessorStartsAfresh() {
        post(new Draft("a", "1", BRIEF), draft("b", "1"));
        site.passUntil(() -> !posts().containsKey("a"));

        assertThat(postIf("a", "2", "1")).isFalse();
        assertThat(postIf("a", "2", null)).isTrue();
        assertThat(posts().get("a").since()).isAfter(posts().get("b").since());
    }

    @Test
    void everyChangeGivesANewVersion() {
        List<Long> versions = List.of(draft("a", "1"), draft("a", "2"), removal("a"), draft("a", "1")).stream()
                .map(draft -> {
                    post(draft);
                    return version();
                })
                .toList();

        assertThat(versions).doesNotHaveDuplicates().doesNotContain(0L).endsWith(page().version());
    }

    @Test
    void theLastDraftOfANameCounts() {
        post(removal("a"), draft("a", "1"), draft("b", "1"), removal("b"));

        assertThat(bodies()).isEqualTo(Map.of("a", "1"));
    }

    @Test
    void aConditionalPostNeedsTheExpectedBody() {
        assertThat(postIf("a", "1", "")).isFalse();
        assertThat(postIf("a", "1", null)).isTrue();
        long version = version();

        assertThat(postIf("a", "2", null)).isFalse();
        assertThat(postIf("a", "2", "0")).isFalse();
        assertThat(version()).isEqualTo(version);
        assertThat(postIf("a", "2", "1")).isTrue();
        assertThat(bodies()).isEqualTo(Map.of("a", "2"));
    }

    @Test
    void oneOfRacingConditionalPostsWins() {
        assertOneRacerWins("a");
    }

    @Test
    void aFullSectionRefusesWholeButTakesReplacementsAndFreedPlaces() {
        for (int from = 0; from < Board.MAX_POSTS; from += 1_000) {
            post(IntStream.range(from, from + 1_000)
                    .mapToObj(n -> draft("p" + n, "1"))
                    .toArray(Draft[]::new));
        }

        assertThatThrownBy(() -> post(draft("p0", "refused"), draft("extra", "1")))
                .hasMessageContaining("board is full");
        post(removal("p1"), new Draft("p2", "2", BRIEF), draft("swapped", "1"));
        site.pass(Duration.ofNanos(2 * BRIEF));
        post(draft("late", "1"));

        Map<String, String> bodies = bodies();
        assertThat(bodies.size()).isEqualTo(Board.MAX_POSTS);
        assertThat(List.of(bodies.get("p0"), bodies.get("swapped"), bodies.get("late")))
                .containsOnly("1");
    }

    @Test
    void otherNodesHearOfAnnouncedAndConditionalPostsOnly() {
        Peer other = join();
        post(draft("a", "1"));
        postIf("a", "2", "wrong");
        postIf("a", "2", "1");
        board().post(SECTION, List.of(draft("b", "1")), true).join();
        await().until(() -> other.heard.size() >= 2);
        invalidate();

        await().until(() -> other.heard.contains(Heard.changed(KEY)));
        assertThat(other.heard).extracting(Heard::kind).containsExactly("boardChanged", "boardChanged", "changed");
        assertThat(self.heard).isEmpty();
    }
}
