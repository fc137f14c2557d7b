package io.seawall.internal.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.seawall.Codec;
import io.seawall.internal.codec.StandardCodecs;
import io.seawall.internal.codec.Template;
import io.seawall.internal.key.KeyFormat;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Development tools reload an application's classes in a loader that the library's threads know nothing of. */
class RestartClassLoaderTest {

    @Test
    void typesResolveWithoutTheContextLoaderAndTheLoaderCanGoAfterwards() throws Exception {
        WeakReference<ClassLoader> loader = useRestartedClass();

        await().atMost(Duration.ofSeconds(60)).until(() -> {
            System.gc();
            return loader.get() == null;
        });
    }

    private static WeakReference<ClassLoader> useRestartedClass() throws Exception {
        RestartLoader loader = new RestartLoader();
        Class<?> type = loader.restart(Restarted.class);
        Object value = type.getConstructor(List.class, String.class).newInstance(List.of(), "a");
        KeyFormat<Object> keys = KeyFormat.of(Object.class);
        Codec<Object> values = new StandardCodecs(List.of()).of(type);

        assertThat(type).isNotEqualTo(Restarted.class);
        // Not by equals: on JDK 17, calling a record's equals pins its class loader.
        assertThat(values.decode(values.encode(value)).getClass()).isSameAs(type);
        byte[] bytes = values.encode(value);
        Template template = Template.of(values.decode(bytes), bytes);
        // Often enough for the JVM to compile the class's method handle.
        for (int copies = 0; copies < 200; copies++) {
            assertThat(template.tryCopy().getClass()).isSameAs(type);
        }
        assertThat(keys.parse(keys.text(value)).getClass()).isSameAs(type);
        assertThat(Immutability.isDeep(type)).isFalse();
        return new WeakReference<>(loader);
    }

    private static final class RestartLoader extends ClassLoader {
        Class<?> restart(Class<?> type) throws IOException {
            try (InputStream file = type.getResourceAsStream(type.getSimpleName() + ".class")) {
                byte[] code = file.readAllBytes();
                return defineClass(type.getName(), code, 0, code.length);
            }
        }
    }
}
