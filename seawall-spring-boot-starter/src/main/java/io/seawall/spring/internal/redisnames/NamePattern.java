package io.seawall.spring.internal.redisnames;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A pattern of {@code KEYS} or {@code SCAN}. */
final class NamePattern {
    /** A run of stars, a class of characters, or one character, which may be escaped. */
    private static final Pattern TOKEN = Pattern.compile("(?s)\\*++|\\[(?:\\\\.|[^]\\\\])++]|\\\\?.");

    /** One character of a class, or a range. */
    private static final Pattern MEMBER = Pattern.compile("(?s)\\\\?(.)(?:-(.))?");

    private final String text;
    private final Pattern regex;

    /** The text before the first wildcard. */
    private final String start;

    NamePattern(String text) {
        List<String> tokens = tokensOf(text);
        this.text = text;
        this.regex = Pattern.compile(
                tokens.stream().map(NamePattern::regexOf).collect(Collectors.joining()), Pattern.DOTALL);
        this.start = tokens.stream()
                .takeWhile(token -> !isWildcard(token))
                .map(NamePattern::unescaped)
                .collect(Collectors.joining());
    }

    boolean matches(String name) {
        return regex.matcher(name).matches();
    }

    /** Returns the prefixes under which a name may match. A bare star needs none, as it finds Seawall's own keys. */
    List<Prefix> among(Prefixes known) {
        return text.equals("*")
                ? List.of()
                : Stream.concat(known.startingWith(start).stream(), known.of(start).stream())
                        .distinct()
                        .toList();
    }

    /** Returns whether this pattern seems meant for the entries under a prefix, and does not merely allow them. */
    boolean aimsAt(Prefix prefix) {
        return !prefix.text().isEmpty()
                && (!start.isEmpty() || text.contains(prefix.cache()) || matches(prefix.text()));
    }

    private static List<String> tokensOf(String text) {
        return TOKEN.matcher(text).results().map(MatchResult::group).toList();
    }

    private static boolean isWildcard(String token) {
        return token.startsWith("*") || token.equals("?") || (token.startsWith("[") && token.length() > 1);
    }

    private static String regexOf(String token) {
        if (!isWildcard(token)) {
            return Pattern.quote(unescaped(token));
        }
        if (token.startsWith("*")) {
            return ".*";
        }
        if (token.equals("?")) {
            return ".";
        }
        boolean negated = token.startsWith("[^");
        String members = MEMBER.matcher(token.substring(negated ? 2 : 1, token.length() - 1))
                .results()
                .map(NamePattern::rangeOf)
                .collect(Collectors.joining());
        return members.isEmpty() ? "." : (negated ? "[^" : "[") + members + "]";
    }

    /** Redis takes the ends of a range in either order. */
    private static String rangeOf(MatchResult member) {
        int one = member.group(1).codePointAt(0);
        int other = member.group(2) == null ? one : member.group(2).codePointAt(0);
        return "\\x{%x}-\\x{%x}".formatted(Math.min(one, other), Math.max(one, other));
    }

    private static String unescaped(String token) {
        return token.length() > 1 && token.startsWith("\\") ? token.substring(1) : token;
    }
}
