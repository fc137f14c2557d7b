package io.seawall.spring.internal.annotations;

import java.util.List;
import java.util.stream.Stream;

/** Builds the lists of one call, which nearly always have one element. A hit walks them by index, to need no iterator. */
final class Lists {
    private Lists() {}

    /** Returns a list with one more element. A list of one is a single small object. */
    static <T> List<T> with(List<T> list, T last) {
        return list.isEmpty()
                ? List.of(last)
                : Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
