package io.seawall.spring.internal.redisnames;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.PatternMatchUtils;

/** A pattern of {@code KEYS} or {@code SCAN}. Each kind of wildcard is taken to match any text. */
record NamePattern(String text) {

    /** Returns the prefixes under which this pattern seems meant to find entries. */
    List<Prefix> among(Prefixes known) {
        String simple = text.replaceAll("(?<!\\\\)(\\?|\\[[^\\]]*])", "*").replaceAll("\\\\(.)", "$1");
        int wildcard = simple.indexOf('*');
        String start = wildcard < 0 ? simple : simple.substring(0, wildcard);
        Stream<Prefix> found;
        if (start.isEmpty()) {
            // It could match a key of any cache, so it has to name one. A bare star finds Seawall's own keys.
            found = simple.replace("*", "").isEmpty()
                    ? Stream.empty()
                    : known.all().stream()
                            .filter(prefix -> simple.contains(prefix.cache())
                                    || PatternMatchUtils.simpleMatch(simple, prefix.text()));
        } else {
            // Applications keep other data under a prefix that ends in one colon, such as "user:online:".
            found = Stream.concat(
                    wildcard < 0 ? Stream.empty() : known.startingWith(start).stream(),
                    known.of(start).stream().filter(prefix -> prefix.text().endsWith("::")));
        }
        return found.filter(prefix -> !prefix.text().isEmpty()).distinct().toList();
    }
}
