package io.seawall.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.testing.load.Traffic;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ViralReportTest {
    @Test
    void listsTheMomentsInOrderFromTheCrowdsFirstRead() {
        assertThat(reportWhenNodesKnewAt(1_150, 1_160, 1_170, 1_230))
                .containsSubsequence(
                        " 0 ms  the crowd began",
                        "150 ms  the first node knew",
                        "200 ms  read 3 began",
                        "230 ms  all 4 nodes knew, 30 ms after the threshold");
        assertThat(reportWhenNodesKnewAt(1_150, 1_160, 1_170, 1_180))
                .containsSubsequence("180 ms  all 4 nodes knew, 20 ms before the threshold", "200 ms  read 3 began");
    }

    @Test
    void saysSoWhenANodeNeverKnew() {
        assertThat(reportWhenNodesKnewAt(1_150)).contains("only 1 of 4 nodes").doesNotContain("all 4 nodes");
    }

    private static String reportWhenNodesKnewAt(long... millis) {
        Traffic crowd = new Traffic(List.of(), request -> {});
        return ViralReport.of(new ViralRun.Timeline(3, nanos(1_000, 1_100, 1_200, 1_300), nanos(millis), 1, crowd));
    }

    private static List<Long> nanos(long... millis) {
        return LongStream.of(millis).mapToObj(each -> each * 1_000_000).toList();
    }
}
