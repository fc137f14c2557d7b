package io.seawall.testing.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A README or a page under {@code docs/}. */
public record Page(Path path, String text) {
    private static final Pattern SPRING_BEAN = Pattern.compile("(?m)^@(Service|Configuration)\\b");
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?msi)^ *```java *$(.*?)^ *```");

    /** A block of Java, and the line of its opening fence. */
    public record Example(String page, long line, String code) {

        /** Returns whether it declares Spring beans. The shop's module runs those, since it has the starter. */
        public boolean needsSpring() {
            return SPRING_BEAN.matcher(code).find();
        }
    }

    public static Page read(String name) throws IOException {
        return new Page(root().resolve(name), Files.readString(root().resolve(name)));
    }

    public static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>(List.of(read("README.md"), read("README.zh-CN.md")));
        try (Stream<Path> files = Files.walk(root().resolve("docs"))) {
            for (Path file :
                    files.filter(f -> f.toString().endsWith(".md")).sorted().toList()) {
                pages.add(new Page(file, Files.readString(file)));
            }
        }
        return pages;
    }

    public List<Example> examples() {
        return JAVA_BLOCK
                .matcher(text)
                .results()
                .map(block -> new Example(
                        root().relativize(path).toString(),
                        text.substring(0, block.start()).lines().count() + 1,
                        block.group(1)))
                .toList();
    }

    /** Tests run in their module's directory, at any depth. */
    private static Path root() {
        Path directory = Path.of("").toAbsolutePath();
        return Stream.iterate(directory, Objects::nonNull, Path::getParent)
                .filter(candidate -> Files.exists(candidate.resolve("README.zh-CN.md")))
                .findFirst()
                .orElseThrow();
    }
}
