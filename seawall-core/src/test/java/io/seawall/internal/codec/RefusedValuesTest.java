package io.seawall.internal.codec;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.seawall.CodecException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What would not come back whole is refused, with its place and its fix. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod"})
class RefusedValuesTest {

    static class Link {
        Link next;
    }

    @Test
    void aLiveResource() {
        record Job(String name, Thread worker) {}

        assertRefused(new Job("a", Thread.currentThread()), "Job.worker holds a java.lang.Thread", "transient");
        assertRefused(Thread.currentThread(), "java.lang.Thread", "Leave it out");
    }

    @Test
    void aLambda() {
        record Lazy(Supplier<String> text) {}

        assertRefused(new Lazy(() -> "text"), "Lazy.text holds a lambda");
        assertRefused(new TreeSet<>(String::compareToIgnoreCase), "lambda", "Serializable class");
    }

    @Test
    void anInnerClass() {
        Link anonymous = new Link() {
            @Override
            public String toString() {
                return RefusedValuesTest.this.toString();
            }
        };

        assertRefused(anonymous, "inner class", "static");
    }

    @Test
    void aChainTooDeepForAnyReader() {
        Link head = new Link();
        List<Object> nested = new ArrayList<>();
        for (int i = 0; i < 1_000_000; i++) {
            Link link = new Link();
            link.next = head;
            head = link;
            nested = i <= JavaFormat.MAX_DEPTH ? new ArrayList<>(List.of(nested)) : nested;
        }

        assertRefused(head, "nested too deeply", "list");
        assertRefused(nested, "nested too deeply", "list");
    }

    @Test
    void aRecordWhoseConstructorChangesItAgain() {
        record Hashed(String secret) implements Serializable {
            Hashed {
                secret = "#" + secret;
            }
        }

        assertRefused(new Hashed("a"), "constructor", "factory method");
    }

    @Test
    void aRecordThatHoldsItself() {
        record Group(List<Object> members) {}
        Group group = new Group(new ArrayList<>());
        group.members().add(group);

        assertRefused(group, "Group in it refers back to itself", "transient");
    }

    static final class Unwilling implements Serializable {
        private void writeObject(ObjectOutputStream out) throws IOException {
            throw new IOException("not today");
        }
    }

    @Test
    void aClassThatFailsToWriteItself() {
        assertRefused(new Unwilling(), "not today", "plain copy");
    }

    static final class Unreadable implements Serializable {
        private void readObject(ObjectInputStream in) throws IOException {
            throw new IOException("not ever");
        }
    }

    @Test
    void aClassThatFailsToReadItself() {
        assertRefused(new Unreadable(), "reading it back", "not ever", "plain copy");
        assertRefused(new Unreadable(), "reading it back");
    }

    @Test
    void aCollectionWhoseCopyWouldNotFitItsPlace() {
        record Memo(WeakHashMap<String, String> texts) {}
        record Memos(List<WeakHashMap<String, String>> all) {}
        record Ranks(List<SortedSet<Long>> all) {}

        assertRefused(new Memos(List.of(new WeakHashMap<>())), "WeakHashMap", "Declare it as");
        assertRefused(new Ranks(List.of(new TreeSet<>((a, b) -> -a.compareTo(b)))), "lambda");
        assertRefused(Optional.of(new Memo(new WeakHashMap<>())), "reading it back", "declare it as");
    }

    @Test
    void aLambdaThatIgnoresCase() {
        record Prices(Map<String, Integer> byName) {}
        Map<String, Integer> byName = new TreeMap<>(String::compareToIgnoreCase);
        byName.put("PRICE", 80);

        assertRefused(new Prices(byName), "lambda", "Serializable class");
    }

    private static void assertRefused(Object value, String... words) {
        assertThatThrownBy(() -> Graphs.encode(value, value.getClass()))
                .isInstanceOf(CodecException.class)
                .hasMessageContainingAll(words)
                .hasMessageEndingWith("its own codec.");
    }
}
