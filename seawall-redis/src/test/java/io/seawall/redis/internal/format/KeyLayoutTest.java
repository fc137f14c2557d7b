package io.seawall.redis.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.cluster.SlotHash;
import io.seawall.spi.EntryKey;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class KeyLayoutTest {

    @Example
    void ordinaryTextStaysReadable() {
        assertThat(name("shop", "商品", "手机:42 😀")).isEqualTo("shop:sw1:商品:手机:42 😀");
    }

    @Example
    void whatWouldBeAmbiguousOrAHashTagIsEscaped() {
        assertThat(name("a:b", "{c}:", "{100%}\uD800")).isEqualTo("a%3Ab:sw1:%7Bc%7D%3A:%7B100%25%7D%uD800");
    }

    @Property(seed = "1", tries = 500)
    void aKeyGivesBackItsEntry(
            @ForAll("text") String namespace, @ForAll("text") String cache, @ForAll("text") String text) {
        KeyLayout layout = new KeyLayout(namespace);
        EntryKey key = new EntryKey(cache, text);

        assertThat(layout.parse(layout.keyOf(key))).isEqualTo(key);
        assertThat(new KeyLayout(namespace + ":").parse(layout.keyOf(key))).isNull();
        assertThat(name(namespace, cache, text)).doesNotContain("{", "}");
    }

    @Property(seed = "2", tries = 200)
    void theKeysThatRevealAClusterNeverShareASlot(@ForAll("text") String namespace) {
        List<byte[]> keys = new KeyLayout(namespace).keysInDifferentSlots();

        assertThat(SlotHash.getSlot(keys.get(0))).isNotEqualTo(SlotHash.getSlot(keys.get(1)));
    }

    @Provide
    Arbitrary<String> text() {
        return Arbitraries.of(":", "%", "{", "}", "3A", "u", "D800", "sw1", "?", "$", "\\", "中", "\uD83D", "\uDE00")
                .list()
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }

    private static String name(String namespace, String cache, String text) {
        return new String(new KeyLayout(namespace).keyOf(new EntryKey(cache, text)), UTF_8);
    }
}
