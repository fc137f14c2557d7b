package io.seawall.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.tools.ToolProvider;

/** One version of Seawall, outside this JVM: a process that runs the {@link Driver}, and the {@code seawall} command. */
final class Version implements AutoCloseable {
    private static final Path DRIVER = Path.of("src/test/java/io/seawall/upgrade/Driver.java");
    private static final long TIMEOUT_SECONDS = 60;

    private final String name;
    private final String redis;
    private final Path checkout;
    private final Path work;
    private final Path log;
    private final Process driver;
    private final PrintStream commands;
    private final BufferedReader answers;

    /** @param name "released" or "current"; the system property {@code upgrade.NAME} names its built checkout */
    Version(String name, String redis) throws IOException {
        String built = System.getProperty("upgrade." + name);
        assertThat(built)
                .withFailMessage("Run this test with .ci/check-upgrade, which builds both versions")
                .isNotNull();
        this.name = name;
        this.redis = redis;
        checkout = Path.of(built);
        work = Files.createDirectories(Path.of("target", name).toAbsolutePath());
        log = work.resolve("driver.log");

        String classpath = classpathOf("seawall-spring-boot-starter");
        int errors = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "-proc:none",
                        "-parameters",
                        "-encoding",
                        "UTF-8",
                        "-cp",
                        classpath,
                        "-d",
                        work.toString(),
                        DRIVER.toString());
        assertThat(errors)
                .withFailMessage("The driver does not compile against the %s version", name)
                .isZero();

        driver = java(work + File.pathSeparator + classpath, Driver.class.getName(), name, redis)
                .redirectError(log.toFile())
                .start();
        commands = new PrintStream(driver.getOutputStream(), true, UTF_8);
        answers = driver.inputReader(UTF_8);
    }

    /** Has the driver run a command, and returns its answer. */
    String call(String... words) {
        commands.println(String.join("\t", words));
        String answer = CompletableFuture.supplyAsync(
                        () -> answers.lines().findFirst().orElse(null), task -> new Thread(task).start())
                .completeOnTimeout(null, TIMEOUT_SECONDS, SECONDS)
                .join();
        if (answer == null) {
            // A late answer would be taken for that of the next command.
            driver.destroyForcibly();
            throw new IllegalStateException("The " + name + " node did not answer " + List.of(words) + "; see " + log);
        }
        return answer;
    }

    /** Runs this version's {@code seawall} command, which must succeed, and returns what it printed. */
    String command(String namespace, String... words) throws IOException, InterruptedException {
        Path output = work.resolve("command.log");
        ProcessBuilder builder = java(classpathOf("seawall-cli"), "io.seawall.cli.Main", words);
        builder.command().addAll(List.of("--redis", redis, "--namespace", namespace));
        Process command = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(command.waitFor(TIMEOUT_SECONDS, SECONDS))
                    .as("%s ends", List.of(words))
                    .isTrue();
        } finally {
            command.destroyForcibly();
        }
        String printed = Files.readString(output);
        assertThat(command.exitValue()).as("the exit code after: %s", printed).isZero();
        return printed;
    }

    /** Returns how the names of this version's nodes start. */
    String nodeName() {
        return driver.pid() + "@";
    }

    private String classpathOf(String module) throws IOException {
        Path target = checkout.resolve(module).resolve("target");
        return target.resolve("classes") + File.pathSeparator + Files.readString(target.resolve("upgrade.classpath"));
    }

    private static ProcessBuilder java(String classpath, String mainClass, String... args) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(
                List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classpath, mainClass));
        command.addAll(List.of(args));
        return new ProcessBuilder(command);
    }

    @Override
    public String toString() {
        return name;
    }

    @Override
    public void close() {
        driver.destroyForcibly().onExit().join();
    }
}
