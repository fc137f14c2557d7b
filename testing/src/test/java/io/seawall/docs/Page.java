package io.seawall.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A README or a page under {@code docs/}. */
record Page(Path path, String text) {
    private static final Path ROOT = Path.of("..");
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?msi)^ *```java *$(.*?)^ *```");

    /** A block of Java, and the line of its opening fence. */
    record Example(String page, long line, String code) {}

    static Page read(String name) throws IOException {
        return new Page(ROOT.resolve(name), Files.readString(ROOT.resolve(name)));
    }

    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>(List.of(read("README.md"), read("README.zh-CN.md")));
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            for (Path file :
                    files.filter(f -> f.toString().endsWith(".md")).sorted().toList()) {
                pages.add(new Page(file, Files.readString(file)));
            }
        }
        return pages;
    }

    List<Example> examples() {
        return JAVA_BLOCK
                .matcher(text)
                .results()
                .map(block -> new Example(
                        ROOT.relativize(path).toString(),
                        text.substring(0, block.start()).lines().count() + 1,
                        block.group(1)))
                .toList();
    }
}
