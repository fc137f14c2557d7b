package io.seawall.testing.demo;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the command line's passwords out of the output. Drivers and the argument parser quote URLs in errors. */
public final class Passwords {
    private static final List<Pattern> PLACES =
            List.of(Pattern.compile("://(?:[^:/@]*:)?(.+)@"), Pattern.compile("(?i)(?:password|pwd)=([^&;]+)"));

    private final List<String> passwords;

    public Passwords(String... arguments) {
        passwords = Stream.of(arguments)
                .flatMap(argument ->
                        PLACES.stream().flatMap(place -> place.matcher(argument).results()))
                .map(match -> match.group(1))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    public String hide(String text) {
        return passwords.stream().reduce(text, (hidden, password) -> hidden.replace(password, "***"));
    }
}
