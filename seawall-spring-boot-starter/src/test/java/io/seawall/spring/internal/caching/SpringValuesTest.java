package io.seawall.spring.internal.caching;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.seawall.Codec;
import io.seawall.IncompatibleValueException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.Resource;
import org.springframework.util.LinkedMultiValueMap;

class SpringValuesTest {
    private static final String NAME = SpringValuesTest.class.getName();

    private final AtomicInteger reads = new AtomicInteger();

    record Account(String name, @JsonIgnore String password) {}

    record Event(Instant at) {}

    @Test
    void valuesKeepTheFormsOfFormatOne() throws Exception {
        Account ann = new Account("ann", "secret");
        String json = "{\"name\":\"ann\",\"password\":\"secret\"}";
        Type accounts =
                ResolvableType.forClassWithGenerics(List.class, Account.class).getType();
        record Form(Type declared, Type usual, Object value, String stored) {}

        for (Form form : List.of(
                new Form(Account.class, Account.class, ann, json),
                new Form(long.class, long.class, 7L, "7"),
                new Form(Account.class, Object.class, ann, "@" + NAME + "$Account\n" + json),
                new Form(Object.class, Object.class, ann, "@" + NAME + "$Account\n" + json),
                new Form(Object.class, Object.class, 7L, "@java.lang.Object\n[\"Long\",7]"),
                new Form(
                        Object.class,
                        accounts,
                        new ArrayList<>(List.of(ann)),
                        "@java.util.List<" + NAME + "$Account>\n[" + json + "]"))) {
            assertThat(new String(node(form.declared(), form.usual(), null).encode(form.value()), UTF_8))
                    .isEqualTo(form.stored());
            assertThat(node(form.declared(), form.usual(), null)
                            .decode(form.stored().getBytes(UTF_8)))
                    .isEqualTo(form.value());
        }
    }

    @Test
    void aMapOfALibraryOpensFromFormatOne() throws Exception {
        record Form(LinkedMultiValueMap<String, String> fields) {}
        SpringValues values = node(Form.class, Form.class, null);

        assertThat(values.decode("{\"fields\":{\"a\":[\"b\"]}}".getBytes(UTF_8)))
                .isEqualTo(new Form(new LinkedMultiValueMap<>(Map.of("a", List.of("b")))));
        assertThat(((Form) values.decode("{\"fields\":{}}".getBytes(UTF_8))).fields())
                .isEmpty();
    }

    @Test
    void theApplicationsSerializerIsNotGivenAnotherVersionOfAClass() {
        byte[] stored = ("!" + NAME + "$Account=1\n{}").getBytes(UTF_8);

        assertThatThrownBy(() -> node(Account.class, Account.class, jackson(Account.class))
                        .decode(stored))
                .isInstanceOf(IncompatibleValueException.class)
                .hasMessageContaining("Account have changed");
    }

    @Test
    void aNullFieldOfAnUntrustedTypeDoesNotKeepAValueFromAnotherNode() throws Exception {
        record Upload(String name, Resource content, InputStream stream) implements Serializable {}
        Upload upload = new Upload("a", null, null);
        byte[] stored = node(Object.class, Object.class, null).encode(upload);

        assertThat(node(Object.class, Object.class, null).decode(stored)).isEqualTo(upload);
    }

    @Test
    void guavasViewsComeBackAsTheirContents() throws Exception {
        SpringValues values = node(Object.class, Object.class, null);
        for (Object view : List.of(
                Lists.transform(List.of(1L), id -> "tea " + id),
                Maps.transformValues(Map.of("a", 1L), id -> id + 1),
                Sets.union(Set.of(1L), Set.of(2L)),
                ArrayListMultimap.create(ImmutableListMultimap.of("a", 1L)).asMap())) {
            assertThat(values.decode(values.encode(view))).isEqualTo(view);
        }
    }

    @Test
    void anotherMethodsValueIsNotTakenForOnesOwn() throws Exception {
        Type events =
                ResolvableType.forClassWithGenerics(List.class, Event.class).getType();
        byte[] stored = node(Object.class, Object.class, null).encode(List.of(new Account("ann", "secret")));

        assertThatThrownBy(() -> node(events, Object.class, null).decode(stored))
                .isInstanceOf(IncompatibleValueException.class);
        assertThatThrownBy(() -> node(Event.class, Object.class, null).decode(stored))
                .isInstanceOf(IncompatibleValueException.class);
    }

    @Test
    void theApplicationsSerializerDecidesWhatIsStoredAndIsTriedOncePerClass() throws Exception {
        SpringValues values = node(Account.class, Account.class, jackson(Account.class));
        values.encode(new Account("bob", "secret"));
        byte[] stored = values.encode(new Account("ann", "secret"));

        assertThat(reads).hasValue(1);
        assertThat(new String(stored, UTF_8))
                .startsWith("!" + NAME + "$Account=")
                .endsWith("\n{\"name\":\"ann\"}");
        assertThat(values.decode(stored)).isEqualTo(new Account("ann", null));
        assertThat(values.decode("{\"name\":\"old\",\"password\":\"a\"}".getBytes(UTF_8)))
                .isEqualTo(new Account("old", "a"));
        assertThatThrownBy(() -> node(Account.class, Account.class, null).decode(stored))
                .isInstanceOf(IncompatibleValueException.class);
    }

    @Test
    void whatTheSerializerCannotWriteOrReadBackTakesADefaultForm() throws Exception {
        // The first has no module for java.time, and the second reads a map.
        for (Object value : List.of(new Event(Instant.EPOCH), new Account("ann", "secret"))) {
            SpringValues values = node(value.getClass(), value.getClass(), jackson(Map.class));

            assertThat(values.decode(values.encode(value))).isEqualTo(value);
        }
    }

    @Test
    void aSerializerThatFailsOnlyForSomeValuesIsTriedAgain() throws Exception {
        SpringValues values = node(Long.class, Long.class, jackson(Object.class));
        values.encode(Long.MAX_VALUE);
        byte[] readsAsInteger = values.encode(7L);

        assertThatThrownBy(() -> values.decode(readsAsInteger)).isInstanceOf(IncompatibleValueException.class);
        assertThat(values.decode(values.encode(7L))).isEqualTo(7L);
    }

    @Test
    void onlyTheDefaultFormsMayBeCopied() throws Exception {
        Account ann = new Account("ann", "secret");
        SpringValues values = node(Account.class, Account.class, jackson(Account.class));
        byte[] inDefaultForm = node(Account.class, Account.class, null).encode(ann);

        assertThat(values.allowsCopies(values.encode(ann))).isFalse();
        assertThat(values.allowsCopies(inDefaultForm)).isTrue();
    }

    private Codec<Object> jackson(Class<?> readAs) {
        ObjectMapper mapper = new ObjectMapper();
        return new Codec<>() {
            @Override
            public byte[] encode(Object value) throws IOException {
                return mapper.writeValueAsBytes(value);
            }

            @Override
            public Object decode(byte[] bytes) throws IOException {
                reads.incrementAndGet();
                return mapper.readValue(bytes, readAs);
            }
        };
    }

    private static SpringValues node(Type declared, Type usual, Codec<Object> serializer) {
        DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
        AutoConfigurationPackages.register(beans, SpringValuesTest.class.getPackageName());
        CacheSetup setup =
                new CacheSetup("cache", false, () -> "", null, serializer, (key, value) -> null, ChangeMirror.NONE);
        return new SpringValues(new KnownTypes(beans), setup, declared, () -> usual, false);
    }
}
