package io.seawall.internal.codec;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.util.MinimalPrettyPrinter;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/**
 * Keeps the class of the most common collections in JSON, such as those of {@code List.of} and {@code Stream.toList}.
 * The mark is a number of spaces after the closing bracket, so any other reader sees the same JSON as without it.
 */
final class CollectionMarks {
    /** The key of the reader's attribute that holds the whole text. */
    static final Object TEXT = CollectionMarks.class;

    // These numbers are stored.
    private static final int OF = 1;
    private static final int HASHED = 2;
    private static final int TO_LIST = 3;
    private static final int EMPTY_OR_SINGLETON = 4;
    private static final int AS_LIST = 5;

    private static final Map<Class<?>, Integer> MARKS = Map.ofEntries(
            Map.entry(List.of(1).getClass(), OF),
            Map.entry(Set.of(1).getClass(), OF),
            Map.entry(Set.of().getClass(), OF),
            Map.entry(Map.of(1, 1).getClass(), OF),
            Map.entry(Map.of().getClass(), OF),
            Map.entry(HashSet.class, HASHED),
            Map.entry(HashMap.class, HASHED),
            // Also the class of a longer List.of, which differs only in that contains(null) throws.
            Map.entry(Stream.of(1).toList().getClass(), TO_LIST),
            Map.entry(Collections.emptyList().getClass(), EMPTY_OR_SINGLETON),
            Map.entry(Collections.emptySet().getClass(), EMPTY_OR_SINGLETON),
            Map.entry(Collections.emptyMap().getClass(), EMPTY_OR_SINGLETON),
            Map.entry(Collections.singletonList(1).getClass(), EMPTY_OR_SINGLETON),
            Map.entry(Collections.singleton(1).getClass(), EMPTY_OR_SINGLETON),
            Map.entry(Collections.singletonMap(1, 1).getClass(), EMPTY_OR_SINGLETON),
            Map.entry(Arrays.asList(1, 2).getClass(), AS_LIST));

    private CollectionMarks() {}

    static boolean hasMark(Class<?> type) {
        return MARKS.containsKey(type);
    }

    /** Returns what adds the marks to one text. */
    static PrettyPrinter newWriter() {
        return new MarkWriter();
    }

    /** Wraps the reader of a collection or a map. */
    static ValueDeserializer<?> reader(ValueDeserializer<?> plain) {
        return new MarkReader(plain);
    }

    private static Object restore(Object read, int mark) {
        if (read instanceof List<?> list) {
            return restore(list, mark);
        } else if (read instanceof Set<?> set) {
            return restore(set, mark);
        }
        return read instanceof Map<?, ?> map ? restore(map, mark) : read;
    }

    private static List<?> restore(List<?> list, int mark) {
        return switch (mark) {
            case OF -> List.copyOf(list);
            case TO_LIST ->
                list.isEmpty() ? Stream.empty().toList() : list.stream().toList();
            case EMPTY_OR_SINGLETON ->
                list.isEmpty() ? Collections.emptyList() : Collections.singletonList(list.get(0));
            case AS_LIST -> Arrays.asList(list.toArray());
            default -> list;
        };
    }

    private static Set<?> restore(Set<?> set, int mark) {
        return switch (mark) {
            case OF -> Set.of(set.toArray());
            case HASHED -> {
                // Grown as the original was, which gives it the same order.
                Set<Object> hashed = new HashSet<>();
                hashed.addAll(set);
                yield hashed;
            }
            case EMPTY_OR_SINGLETON ->
                set.isEmpty()
                        ? Collections.emptySet()
                        : Collections.singleton(set.iterator().next());
            default -> set;
        };
    }

    private static Map<?, ?> restore(Map<?, ?> map, int mark) {
        return switch (mark) {
            case OF -> Map.copyOf(map);
            case HASHED -> {
                // Not by putAll, which would size the table in another way.
                Map<Object, Object> hashed = new HashMap<>();
                map.forEach(hashed::put);
                yield hashed;
            }
            case EMPTY_OR_SINGLETON ->
                map.entrySet().stream()
                        .findFirst()
                        .<Map<?, ?>>map(entry -> Collections.singletonMap(entry.getKey(), entry.getValue()))
                        .orElse(Collections.emptyMap());
            default -> map;
        };
    }

    private static final class MarkWriter extends MinimalPrettyPrinter {
        /** Noted at each opening bracket, since Jackson may have another current value by the closing one. */
        private final Deque<Integer> open = new ArrayDeque<>();

        @Override
        public void writeStartArray(JsonGenerator out) {
            super.writeStartArray(out);
            note(out.currentValue());
        }

        @Override
        public void writeStartObject(JsonGenerator out) {
            super.writeStartObject(out);
            note(out.currentValue());
        }

        @Override
        public void writeEndArray(JsonGenerator out, int size) {
            super.writeEndArray(out, size);
            mark(out);
        }

        @Override
        public void writeEndObject(JsonGenerator out, int size) {
            super.writeEndObject(out, size);
            mark(out);
        }

        private void note(@Nullable Object opened) {
            open.push(opened == null ? 0 : MARKS.getOrDefault(opened.getClass(), 0));
        }

        private void mark(JsonGenerator out) {
            for (int left = open.pop(); left > 0; left--) {
                out.writeRaw(' ');
            }
        }
    }

    private static final class MarkReader extends DelegatingDeserializer {
        MarkReader(ValueDeserializer<?> plain) {
            super(plain);
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> plain) {
            return new MarkReader(plain);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            Object read = super.deserialize(parser, context);
            byte[] text = (byte[]) context.getAttribute(TEXT);
            int end = (int) parser.currentLocation().getByteOffset();
            int mark = 0;
            while (end > 0 && end + mark < text.length && text[end + mark] == ' ') {
                mark++;
            }
            return mark == 0 ? read : restore(read, mark);
        }
    }
}
