package io.seawall.spring.internal.managers;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import org.springframework.util.PatternMatchUtils;

/** Tells which name in an annotation a cache's name was made from. */
final class CacheNames {
    private static final String SEPARATORS = ":#@/|";

    private CacheNames() {}

    /** Returns the longest of the names that this one is, or has before or after a tenant. */
    static Optional<String> sourceOf(String name, Collection<String> declared) {
        return declared.stream().filter(each -> isMadeFrom(name, each)).max(Comparator.comparingInt(String::length));
    }

    /** Returns whether a name, or a pattern with stars, means this cache. */
    static boolean means(String pattern, String name, boolean mayHaveTenant) {
        return PatternMatchUtils.simpleMatch(pattern, name) || (mayHaveTenant && isMadeFrom(name, pattern));
    }

    private static boolean isMadeFrom(String name, String source) {
        int rest = name.length() - source.length();
        return name.equals(source)
                || (rest > 0 && name.startsWith(source) && SEPARATORS.indexOf(name.charAt(source.length())) >= 0)
                || (rest > 0 && name.endsWith(source) && SEPARATORS.indexOf(name.charAt(rest - 1)) >= 0);
    }
}
