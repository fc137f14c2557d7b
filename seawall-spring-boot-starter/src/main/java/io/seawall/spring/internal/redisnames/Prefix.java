package io.seawall.spring.internal.redisnames;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says where the entries are that Spring's cache would keep under a prefix.
 *
 * @param text the start of their names on Spring's cache, such as {@code product::}
 * @param keyPrefix the scope of their keys in the Seawall cache, or empty text
 */
public record Prefix(String text, String namespace, String cache, String keyPrefix) {

    /** Returns nothing for bytes that {@link #encoded} never gives. */
    static Optional<Prefix> decode(byte[] item) {
        String[] parts = new String(item, UTF_8).split(" ", -1);
        try {
            for (int i = 0; i < parts.length; i++) {
                parts[i] = URLDecoder.decode(parts[i], UTF_8);
            }
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
        return parts.length == 4 && !parts[1].isBlank() && isCacheName(parts[2])
                ? Optional.of(new Prefix(parts[0], parts[1], parts[2], parts[3]))
                : Optional.empty();
    }

    /** Returns whether Seawall takes this name for a cache. */
    public static boolean isCacheName(String name) {
        return !name.isBlank() && name.length() <= 200;
    }

    /** Returns the name that stands for all entries under this prefix. Deleting it clears them. */
    String standIn() {
        return text + '*';
    }

    byte[] encoded() {
        return Stream.of(text, namespace, cache, keyPrefix)
                .map(part -> URLEncoder.encode(part, UTF_8))
                .collect(Collectors.joining(" "))
                .getBytes(UTF_8);
    }
}
