package io.seawall.internal.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.ValueType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What would not come back whole is refused, with its place and its fix. */
class RefusedValuesTest {

    interface Priced {}

    static class Item implements Priced {
        String name = "tea";
    }

    static final class Discounted extends Item {
        int percent = 10;
    }

    @Test
    void aSubclassOfTheDeclaredClass() {
        record Cart(List<Item> items) {}

        assertRefused(new Discounted(), Item.class, "At value:", "Discounted", "sealed");
        assertRefused(new Cart(List.of(new Item(), new Discounted())), Cart.class, "At value.items[1]:", "Discounted");
    }

    @Test
    void anOpenInterface() {
        record Line(Priced priced) {}

        assertRefused(new Line(new Item()), Line.class, "At value.priced:", "Priced", "Declare the exact class");
    }

    @Test
    void aUsersClassDeclaredAsObject() {
        Type row = new ValueType<Map<String, Object>>() {}.type();

        assertRefused(new Item(), Object.class, "At value:", "Item", "Declare the exact class");
        assertRefused(Map.of("item", new Item()), row, "At value.item:", "Item");
        assertRefused(List.of(new Item()), List.class, "At value[0]:", "Item");
    }

    @Test
    void mapKeysThatWouldComeBackAsStrings() {
        assertRefused(Map.of(1L, "one"), Map.class, "java.lang.Long", "Declare the map's keys");
        assertRefused(Map.of(new Item(), 1), new ValueType<Map<Item, Integer>>() {}.type(), "Declare the map's keys");
    }

    static final class Link {
        Link next;
        transient Link previous;
    }

    @Test
    void aCycle() {
        Link first = new Link();
        first.next = new Link();
        first.next.next = first;

        assertRefused(first, Link.class, "At value.next.next:", "transient");
    }

    @Test
    void butNotABackReferenceThatIsTransientNorAnObjectHeldTwice() throws Exception {
        Link first = new Link();
        first.next = new Link();
        first.next.previous = first;
        Codec<Link[]> codec = JsonCodec.of(Link[].class);

        assertThat(codec.decode(codec.encode(new Link[] {first, first})))
                .hasSize(2)
                .allSatisfy(link -> assertThat(link.next).isNotNull());
    }

    @Test
    void aChainTooDeepForAStack() {
        Link head = new Link();
        for (int i = 0; i < 100_000; i++) {
            Link link = new Link();
            link.next = head;
            head = link;
        }

        assertRefused(head, Link.class, "500 levels", "list");
    }

    static final class Page extends ArrayList<String> {
        long total = 99;
    }

    @Test
    void aListWithFieldsOfItsOwn() {
        assertRefused(new Page(), new ValueType<List<String>>() {}.type(), "Page", "beside its elements");
        assertRefused(new Page(), Page.class, "beside its elements");
    }

    @Test
    void aSortedSetWithAComparator() {
        SortedSet<String> names = new TreeSet<>(Comparator.reverseOrder());

        assertRefused(names, new ValueType<SortedSet<String>>() {}.type(), "comparator");
    }

    static final class Renamed extends Item {
        @SuppressWarnings("HidingField")
        String name = "coffee";
    }

    @Test
    void aFieldHiddenByAnotherOfItsName() {
        Renamed renamed = new Renamed();
        ((Item) renamed).name = "cocoa";

        assertRefused(renamed, Renamed.class, "At value.name:");
    }

    @Test
    void aRecordWhoseConstructorChangesItAgain() {
        record Hashed(String secret) {
            Hashed {
                secret = "#" + secret;
            }
        }

        assertRefused(new Hashed("a"), Hashed.class, "At value.secret:", "changed");
    }

    @Test
    @SuppressWarnings("NullOptional")
    void anOptionalThatIsNull() {
        record Note(Optional<String> text) {}

        assertRefused(new Note(null), Note.class, "At value.text:", "Optional.empty()");
    }

    @Test
    void whatCannotBeConstructed() {
        record Lazy(Supplier<String> text) {}
        record Failure(Exception cause) {}
        Item anonymous = new Item() {};

        assertRefused(new Lazy(() -> "text"), Lazy.class, "At value.text:", "lambda");
        assertRefused(anonymous, anonymous.getClass(), "inner class", "static");
        assertRefused(new Failure(new Exception("x")), Failure.class, "At value.cause");
        assertRefused(new CodecException("x"), CodecException.class, "java.lang.RuntimeException");
        assertRefused(Thread.currentThread(), Thread.class, "At value");
    }

    private static void assertRefused(Object value, Type declared, String... words) {
        Codec<Object> codec = JsonCodec.of(declared);
        assertThatThrownBy(() -> codec.encode(value))
                .isInstanceOf(CodecException.class)
                .hasMessageContainingAll(words)
                .hasMessageEndingWith("its own codec.");
    }
}
