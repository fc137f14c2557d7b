package io.seawall.shop.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.springframework.util.FileSystemUtils;

/** The shop's JVMs, each on a free loopback port. */
final class Fleet implements AutoCloseable {
    static final int NODES = 3;

    /** Seawall's default. The nodes are told it, so that the report compares with what is in force. */
    static final Duration MAX_LAG = Duration.ofSeconds(1);

    private static final int LOG_LINES_PER_NODE = 60;

    private final Path directory = Files.createTempDirectory("seawall-shop-");
    private final List<Process> processes = new ArrayList<>();
    private final Consumer<String> log;

    Fleet(Consumer<String> log) throws IOException {
        this.log = log;
    }

    /** Starts the nodes, and returns their addresses once all have preheated. */
    List<URI> start(int redisPort, Database database, Stop stop) throws IOException {
        List<CompletableFuture<URI>> addresses = new ArrayList<>();
        for (int number = 1; number <= NODES; number++) {
            Process process = command(redisPort, database).start();
            processes.add(process);
            String name = "node " + number;
            CompletableFuture<URI> address = new CompletableFuture<>();
            Thread reader = new Thread(() -> follow(name, process, address), name);
            reader.setDaemon(true);
            reader.start();
            addresses.add(address);
        }
        return addresses.stream()
                .map(address -> stop.await("the shop to start", Duration.ofMinutes(3), address))
                .toList();
    }

    @Override
    public void close() throws IOException {
        // They hold nothing that outlasts the run.
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        FileSystemUtils.deleteRecursively(directory);
    }

    private ProcessBuilder command(int redisPort, Database database) {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // Four JVMs may have to share two cores.
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms128m",
                "-Xmx256m",
                "-Djava.io.tmpdir=" + directory,
                NodeMain.class.getName(),
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.config.location=classpath:/application.properties",
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "--spring.data.redis.host=127.0.0.1",
                "--spring.data.redis.port=" + redisPort,
                "--seawall.defaults.max-lag=" + MAX_LAG,
                "--shop.table-prefix=" + database.tablePrefix());
        // The user's own variables must not point the demo at their servers.
        builder.environment().keySet().removeIf(name -> name.matches("(?i)(spring|seawall|server|management)[_.].*"));
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        // Not an argument, because other users can list those.
        builder.environment().put("SPRING_DATASOURCE_URL", database.url());
        return builder.redirectErrorStream(true);
    }

    private void follow(String name, Process process, CompletableFuture<URI> address) {
        int logged = 0;
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.startsWith(NodeMain.READY)) {
                    address.complete(URI.create("http://127.0.0.1:" + line.substring(NodeMain.READY.length())));
                } else if (!line.isBlank() && !line.startsWith("\t") && logged++ < LOG_LINES_PER_NODE) {
                    log.accept("[" + name + "] " + line + "\n");
                }
            }
            address.completeExceptionally(new IllegalStateException(name + " ended; its log is above"));
        } catch (IOException closed) {
            address.completeExceptionally(closed);
        }
    }
}
