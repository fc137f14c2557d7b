package io.seawall.redis;

import io.lettuce.core.RedisURI;
import io.seawall.SettingsException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads, copies and names Redis addresses without ever showing a password. */
final class RedisUris {

    private static final Pattern SCHEME =
            Pattern.compile("(?i)rediss?(-sentinel)?://|redis(-socket|\\+socket|\\+ssl|\\+tls)://");
    private static final Pattern HOST_AND_PORT = Pattern.compile("([\\w.-]+):(\\d{1,5})");
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[.+]");

    private RedisUris() {}

    /** Parses a URI. Its errors quote nothing and have no cause, because any part of a bad URI may be the password. */
    static RedisURI parse(String text) {
        String stripped = text.strip();
        Matcher scheme = SCHEME.matcher(stripped);
        if (!scheme.lookingAt()) {
            throw refusal("it must start with redis://, rediss:// or redis-sentinel://");
        }
        try {
            URI uri = new URI(scheme.group().toLowerCase(Locale.ROOT) + stripped.substring(scheme.end()));
            if (stripped.lastIndexOf('@')
                    >= scheme.end()
                            + Objects.toString(uri.getRawAuthority(), "").length()) {
                throw refusal("a / ? or # in the password must be percent-encoded, as %2F, %3F or %23");
            }
            return withCheckedHost(RedisURI.create(uri));
        } catch (URISyntaxException e) {
            throw refusal("it has no host, or has a character that must be percent-encoded, such as a space or %");
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw refusal("its host, port, database number, option or Sentinel master name is missing or malformed");
        }
    }

    /** Returns a copy whose handshake may take the given time. */
    static RedisURI copy(RedisURI uri, Duration timeout) {
        if (uri.getHost() == null
                && uri.getSocket() == null
                && uri.getSentinels().isEmpty()) {
            throw refusal("it has no host");
        }
        RedisURI.Builder copy = RedisURI.builder(uri).withTimeout(timeout);
        uri.getSentinels().forEach(sentinel -> copy.withSentinel(copy(sentinel, timeout)));
        if (uri.getSentinelMasterId() != null) {
            copy.withSentinelMasterId(uri.getSentinelMasterId());
        }
        return copy.build();
    }

    /** Returns the URI of another server that takes the same credentials and TLS settings. */
    static RedisURI at(RedisURI uri, String host, int port) {
        RedisURI other = RedisURI.Builder.redis(host, port)
                .withSsl(uri)
                .withAuthentication(uri)
                .withDatabase(uri.getDatabase())
                .withTimeout(uri.getTimeout())
                .build();
        other.setClientName(uri.getClientName());
        return other;
    }

    static String nameOf(RedisURI uri) {
        if (!uri.getSentinels().isEmpty()) {
            return "Sentinel master " + uri.getSentinelMasterId();
        }
        return uri.getSocket() != null ? uri.getSocket() : uri.getHost() + ':' + uri.getPort();
    }

    private static RedisURI withCheckedHost(RedisURI uri) {
        if (uri.getHost() == null || HOST.matcher(uri.getHost()).matches()) {
            return uri;
        }
        // java.net.URI does not split off the port after a name with an underscore, which containers often have.
        Matcher address = HOST_AND_PORT.matcher(uri.getHost());
        if (address.matches()) {
            return at(uri, address.group(1), Integer.parseInt(address.group(2)));
        }
        throw refusal("it must name one host, with a number as its port; for a cluster, any one node will do");
    }

    private static SettingsException refusal(String reason) {
        return new SettingsException("The Redis URI is not valid: " + reason
                + ". Write it as redis://[user:password@]host[:port][/database]"
                + " or redis-sentinel://[user:password@]host:port[,host:port][/database]#master.");
    }
}
