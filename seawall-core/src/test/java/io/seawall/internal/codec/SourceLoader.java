package io.seawall.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.tools.ToolProvider;

/** One node's own classes, so that two nodes can have two versions of a class, or initialise it apart. */
final class SourceLoader extends URLClassLoader {
    SourceLoader(Path compiled) throws IOException {
        super(new URL[] {compiled.toUri().toURL()}, SourceLoader.class.getClassLoader());
    }

    /** Compiles sources, each named after its first class. */
    static Path compile(Path directory, String... sources) throws IOException {
        Files.createDirectories(directory);
        List<String> arguments =
                new ArrayList<>(List.of("-proc:none", "-cp", directory.toString(), "-d", directory.toString()));
        for (int i = 0; i < sources.length; i++) {
            String name = sources[i].replaceFirst("(?s).*?\\bclass (\\w+).*", "$1");
            arguments.add(Files.writeString(directory.resolve(name + ".java"), sources[i])
                    .toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        return directory;
    }

    /** Makes something that takes its classes from this thread's loader. */
    <T> T within(Supplier<T> maker) {
        ClassLoader outer = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(this);
        try {
            return maker.get();
        } finally {
            Thread.currentThread().setContextClassLoader(outer);
        }
    }
}
