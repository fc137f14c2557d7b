package io.seawall.spring.internal.config;

import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.seawall.SettingsException;
import io.seawall.redis.RedisStore;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.StringUtils;

/** Reads {@code spring.data.redis.*} as Spring Boot does, for an application with no connection factory to ask. */
final class RedisProperties {
    private static final String PREFIX = "spring.data.redis.";
    private static final Pattern NODE = Pattern.compile("\\[?(.+?)]?:(\\d{1,5})");

    private final Binder binder;
    private final BeanFactory beans;

    RedisProperties(Binder binder, BeanFactory beans) {
        this.binder = binder;
        this.beans = beans;
    }

    boolean hasAddress() {
        return hasAny("url", "host", "port", "sentinel.master")
                || !list("sentinel.nodes").isEmpty()
                || !list("cluster.nodes").isEmpty()
                || !list("masterreplica.nodes").isEmpty();
    }

    /** Returns whether anything else is set that only a connection needs. */
    boolean hasLogin() {
        return hasAny("username", "password", "database", "ssl.enabled", "ssl.bundle");
    }

    RedisStore store() {
        Optional<SslOptions> bundle = sslBundle();
        SslOptions ssl = bundle.orElseGet(SslOptions::create);
        boolean tls = binder.bind(PREFIX + "ssl.enabled", Boolean.class).orElse(bundle.isPresent());
        List<RedisURI> seeds = severalServers();
        Optional<String> url = text("url").map(String::strip);
        if (seeds.isEmpty() && url.isPresent()) {
            return RedisStore.connect(tls ? url.get().replaceFirst("(?i)^redis:", "rediss:") : url.get(), ssl);
        }
        if (seeds.isEmpty()) {
            seeds = List.of(RedisURI.create(
                    text("host").orElse("localhost").strip(),
                    binder.bind(PREFIX + "port", Integer.class).orElse(RedisURI.DEFAULT_REDIS_PORT)));
        }
        for (RedisURI seed : seeds) {
            seed.setCredentialsProvider(RedisAddresses.login(
                    text("username").orElse(null), text("password").orElse(null)));
            if (list("cluster.nodes").isEmpty()) {
                seed.setDatabase(binder.bind(PREFIX + "database", Integer.class).orElse(0));
            }
        }
        RedisAddresses.withSentinels(seeds).forEach(uri -> uri.setSsl(tls));
        return RedisStore.connect(seeds, ssl);
    }

    Optional<SslOptions> sslBundle() {
        return text("ssl.bundle")
                .map(name -> optionsOf(beans.getBean(SslBundles.class).getBundle(name.strip())));
    }

    private List<RedisURI> severalServers() {
        Optional<String> master = text("sentinel.master");
        List<RedisURI> sentinels = nodes("sentinel.nodes");
        if (master.isPresent() == sentinels.isEmpty()) {
            throw new SettingsException("Set both " + PREFIX + "sentinel.master and " + PREFIX + "sentinel.nodes");
        }
        if (master.isPresent()) {
            return List.of(RedisAddresses.behindSentinels(
                    master.get().strip(),
                    sentinels,
                    RedisAddresses.login(
                            text("sentinel.username").orElse(null),
                            text("sentinel.password").orElse(null))));
        }
        List<RedisURI> fixed = nodes("masterreplica.nodes");
        if (fixed.size() > 1) {
            throw noPrimaryNamed();
        }
        return fixed.isEmpty() ? nodes("cluster.nodes") : fixed;
    }

    static SettingsException noPrimaryNamed() {
        return RedisConnections.unclear(
                "a fixed list of a primary and its replicas does not say which is the primary", "Use Sentinel");
    }

    private List<RedisURI> nodes(String name) {
        return list(name).stream()
                .map(text -> {
                    Matcher node = NODE.matcher(text.strip());
                    if (!node.matches() || text.contains("/")) {
                        throw new SettingsException("Write each of " + PREFIX + name + " as host:port");
                    }
                    return RedisURI.create(node.group(1), Integer.parseInt(node.group(2)));
                })
                .toList();
    }

    private static SslOptions optionsOf(SslBundle bundle) {
        SslOptions.Builder options = SslOptions.builder()
                .keyManager(bundle.getManagers().getKeyManagerFactory())
                .trustManager(bundle.getManagers().getTrustManagerFactory());
        Optional.ofNullable(bundle.getOptions().getCiphers()).ifPresent(options::cipherSuites);
        Optional.ofNullable(bundle.getOptions().getEnabledProtocols()).ifPresent(options::protocols);
        return options.build();
    }

    private boolean hasAny(String... names) {
        return List.of(names).stream().anyMatch(name -> text(name).isPresent());
    }

    private Optional<String> text(String name) {
        return Optional.of(binder.bind(PREFIX + name, String.class).orElse("")).filter(StringUtils::hasText);
    }

    private List<String> list(String name) {
        return binder.bind(PREFIX + name, Bindable.listOf(String.class)).orElse(List.of()).stream()
                .filter(StringUtils::hasText)
                .toList();
    }
}
