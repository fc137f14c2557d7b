package io.seawall.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import redis.embedded.RedisExecProvider;

/** Finds the {@code redis-server} to run. */
final class RedisBinary {

    private RedisBinary() {}

    /** Returns the binary that a setting names, else the one on the path, else the bundled one. */
    static String locate() throws IOException {
        String named = System.getProperty("redis.binary", System.getenv("REDIS_BINARY"));
        if (named != null && !named.isBlank()) {
            return named.strip();
        }
        Optional<Path> installed = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(directory -> Path.of(directory, "redis-server").toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
        return installed.isPresent()
                ? installed.get().toString()
                : RedisExecProvider.defaultProvider().get().getAbsolutePath();
    }
}
