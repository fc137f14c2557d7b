package io.seawall.benchmarks.harm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import io.seawall.testing.RedisServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server on a free loopback port. It and its files go on {@link #close}, or when the JVM exits. */
final class Postgres implements AutoCloseable {
    static final String USER = "benchmark";

    private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");

    /** PostgreSQL refuses to run as root, so root runs it as this account. */
    private static final String UNPRIVILEGED = "nobody";

    private final boolean root = new UnixSystem().getUid() == 0;
    private final Path binaries = findBinaries();
    private final Path directory = Files.createTempDirectory("seawall-postgres-");
    private final int port = RedisServer.freePort();
    private final String password = UUID.randomUUID().toString();

    private Postgres() throws IOException {}

    static Postgres start() throws IOException {
        Postgres server = new Postgres();
        Runtime.getRuntime().addShutdownHook(new Thread(server::close, "postgres-cleanup"));
        server.launch();
        return server;
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    String password() {
        return password;
    }

    @Override
    public synchronized void close() {
        try {
            if (Files.exists(directory.resolve("data/postmaster.pid"))) {
                run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
            }
            FileSystemUtils.deleteRecursively(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void launch() throws IOException {
        Path passwordFile = Files.writeString(directory.resolve("password"), password);
        if (root) {
            Files.setOwner(
                    directory,
                    directory.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED));
            Files.setOwner(passwordFile, Files.getOwner(directory));
        }
        run(
                "initdb",
                "--pgdata=data",
                "--username=" + USER,
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--no-locale",
                "--no-sync");
        Files.write(
                directory.resolve("data/postgresql.conf"),
                List.of(
                        "listen_addresses = '127.0.0.1'",
                        "port = " + port,
                        "unix_socket_directories = ''",
                        "fsync = off"),
                StandardOpenOption.APPEND);
        run("pg_ctl", "start", "--pgdata=data", "--log=server.log", "--wait");
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(root ? List.of("runuser", "-u", UNPRIVILEGED, "--") : List.of());
        command.add(binaries.resolve(program).toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            Path log = directory.resolve("server.log");
            throw new IOException("PostgreSQL's " + program + " failed:\n" + output
                    + (Files.exists(log) ? Files.readString(log) : ""));
        }
    }

    private static Path findBinaries() throws IOException {
        String named = System.getenv("POSTGRES_BIN");
        String path = named != null ? named : System.getenv().getOrDefault("PATH", "");
        List<Path> places = new ArrayList<>(
                Stream.of(path.split(File.pathSeparator, -1)).map(Path::of).toList());
        if (named == null && Files.isDirectory(DEBIAN_VERSIONS)) {
            try (Stream<Path> versions = Files.list(DEBIAN_VERSIONS)) {
                versions.sorted(Comparator.reverseOrder()).forEach(version -> places.add(version.resolve("bin")));
            }
        }
        return places.stream()
                .filter(place ->
                        Files.isExecutable(place.resolve("initdb")) && Files.isExecutable(place.resolve("pg_ctl")))
                .findFirst()
                .orElseThrow(() -> new IOException("The scenario harm needs PostgreSQL's initdb and pg_ctl. Install the"
                        + " PostgreSQL server, or set POSTGRES_BIN to the directory that has them."))
                .toAbsolutePath();
    }
}
