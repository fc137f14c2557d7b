package io.seawall.spring.internal.keys;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** How much of some values an object's {@code toString} shows. */
enum Coverage {
    PARTIAL,
    /** Each value has a place of its own in the text. */
    COMPLETE,
    /** Besides, no other values could give this text. */
    UNAMBIGUOUS;

    static Coverage of(String shown, List<String> values) {
        BitSet taken = new BitSet(shown.length());
        boolean adjacent = false;
        for (String value : values.size() < 2 ? values : longestFirst(values)) {
            int at = value.isEmpty() ? -1 : shown.indexOf(value);
            while (at >= 0 && !isFree(shown, taken, at, at + value.length())) {
                at = shown.indexOf(value, at + 1);
            }
            if (at < 0) {
                return PARTIAL;
            }
            adjacent |= taken.get(at + value.length()) || (at > 0 && taken.get(at - 1));
            taken.set(at, at + value.length());
        }
        return values.size() < 2 || (!adjacent && separatorsAreUnique(shown, taken, values)) ? UNAMBIGUOUS : COMPLETE;
    }

    private static List<String> longestFirst(List<String> values) {
        return values.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    private static boolean isFree(String shown, BitSet taken, int from, int to) {
        int next = taken.nextSetBit(from);
        return (next < 0 || next >= to) && isBoundary(shown, from) && isBoundary(shown, to);
    }

    /** So that 4 is not found in 42, nor "a" in "name". */
    private static boolean isBoundary(String text, int at) {
        if (at == 0 || at == text.length()) {
            return true;
        }
        char before = text.charAt(at - 1);
        char after = text.charAt(at);
        return !(Character.isDigit(before) && Character.isDigit(after))
                && !(Character.isLetter(before) && Character.isLetter(after));
    }

    /** Tells whether each gap between two values has a character that no value has. */
    private static boolean separatorsAreUnique(String shown, BitSet taken, List<String> values) {
        int from = taken.nextClearBit(taken.nextSetBit(0));
        for (int to = taken.nextSetBit(from); to >= 0; to = taken.nextSetBit(from)) {
            if (shown.substring(from, to).chars().allMatch(c -> values.stream().anyMatch(v -> v.indexOf(c) >= 0))) {
                return false;
            }
            from = taken.nextClearBit(to);
        }
        return true;
    }
}
