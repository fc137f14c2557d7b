package io.seawall.internal.codec;

import static io.seawall.internal.codec.Template.copyPart;

import io.seawall.internal.codec.Template.Maker;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes the JDK's objects from the parts of a {@link Template}. Wrappers such as {@code unmodifiableList} are left out,
 * since what they wrap cannot be seen, and the value may hold that too.
 */
// What a part is, and whether it can be null, is settled by the class that the template was taken from.
@SuppressWarnings({"NullAway", "unchecked", "JdkObsolete", "JavaUtilDate"})
final class JdkMakers {
    static final Maker ONLY_PART = parts -> copyPart(parts[0]);
    static final Maker SQL_DATE = parts -> ((Date) parts[0]).clone();
    static final Maker ENUM_SET = parts -> ((EnumSet<?>) parts[0]).clone();
    static final Maker PRIMITIVES = parts -> cloneOfArray(parts[0]);

    /** The last part is an empty map of the same keys. */
    static final Maker ENUM_MAP =
            parts -> putAll((Map<Object, Object>) (Map<?, ?>) ((EnumMap<?, ?>) parts[parts.length - 1]).clone(), parts);

    /** The first part is the class of the elements. */
    static final Maker ARRAY = parts -> {
        Object[] array = (Object[]) Array.newInstance((Class<?>) parts[0], parts.length - 1);
        for (int i = 0; i < array.length; i++) {
            array[i] = copyPart(parts[i + 1]);
        }
        return array;
    };

    private static final Maker LIST_OF = parts -> List.of(copiesOf(parts));
    private static final Maker TO_LIST = parts -> Arrays.stream(copiesOf(parts)).toList();
    private static final Maker SET_OF = parts -> Set.of(copiesOf(parts));
    private static final Maker MAP_OF = parts -> Map.copyOf(putAll(new LinkedHashMap<>(), parts));

    private static final Map<Class<?>, Maker> UNMODIFIABLE = Map.ofEntries(
            maker(Optional.class, parts -> Optional.of(copyPart(parts[0]))),
            maker(List.of(1).getClass(), LIST_OF),
            maker(List.of().getClass(), LIST_OF),
            maker(Set.of(1).getClass(), SET_OF),
            maker(Set.of().getClass(), SET_OF),
            maker(Map.of(1, 1).getClass(), MAP_OF),
            maker(Map.of().getClass(), MAP_OF),
            maker(Collections.emptyList().getClass(), parts -> Collections.emptyList()),
            maker(Collections.emptySet().getClass(), parts -> Collections.emptySet()),
            maker(Collections.emptyMap().getClass(), parts -> Collections.emptyMap()),
            maker(Collections.singletonList(1).getClass(), parts -> Collections.singletonList(copyPart(parts[0]))),
            maker(Collections.singleton(1).getClass(), parts -> Collections.singleton(copyPart(parts[0]))),
            maker(
                    Collections.singletonMap(1, 1).getClass(),
                    parts -> Collections.singletonMap(copyPart(parts[0]), copyPart(parts[1]))));

    private static final Map<Class<?>, Maker> MODIFIABLE = Map.ofEntries(
            maker(ArrayList.class, JdkMakers::newArrayList),
            maker(LinkedList.class, parts -> addAll(new LinkedList<>(), parts)),
            maker(ArrayDeque.class, parts -> addAll(new ArrayDeque<>(parts.length), parts)),
            maker(LinkedHashSet.class, parts -> addAll(new LinkedHashSet<>(), parts)),
            maker(TreeSet.class, parts -> addAll(new TreeSet<>(), parts)),
            maker(LinkedHashMap.class, parts -> putAll(new LinkedHashMap<>(), parts)),
            maker(TreeMap.class, parts -> putAll(new TreeMap<>(), parts)));

    /** The binary form also keeps what cannot be seen in these: a table's load factor, and the array behind a list. */
    private static final Map<Class<?>, Maker> ONLY_FROM_JSON = Map.ofEntries(
            maker(Arrays.asList(1, 2).getClass(), parts -> Arrays.asList(copiesOf(parts))),
            maker(HashSet.class, parts -> addAll(new HashSet<>(), parts)),
            maker(HashMap.class, parts -> putAll(new HashMap<>(), parts)),
            maker(ConcurrentHashMap.class, parts -> putAll(new ConcurrentHashMap<>(), parts)));

    private JdkMakers() {}

    /** Returns what makes a collection, a map or an {@code Optional} like this from its contents, or null. */
    static @Nullable Maker ofContainer(Object value, boolean json) {
        Class<?> type = value.getClass();
        Maker maker = UNMODIFIABLE.getOrDefault(type, MODIFIABLE.get(type));
        if (maker == null) {
            return json ? ONLY_FROM_JSON.get(type) : null;
        } else if (JdkCopies.comparatorOf(value) != null
                || (value instanceof Map<?, ?> map && JsonFidelity.isInAccessOrder(map))) {
            return null;
        }
        return type == List.of().getClass() && takesNull((List<?>) value) ? TO_LIST : maker;
    }

    static boolean isUnmodifiable(Class<?> type) {
        return UNMODIFIABLE.containsKey(type);
    }

    @SuppressWarnings("SuspiciousSystemArraycopy")
    static Object cloneOfArray(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }

    /** Nothing else tells the list of {@code Stream.toList} from that of {@code List.of}. */
    private static boolean takesNull(List<?> list) {
        try {
            boolean unused = list.contains(null);
            return true;
        } catch (NullPointerException refused) {
            return false;
        }
    }

    /** Not by {@link #addAll}, whose calls have too many targets to be inlined. */
    private static Object newArrayList(@Nullable Object[] parts) throws Throwable {
        ArrayList<Object> list = new ArrayList<>(parts.length);
        for (Object part : parts) {
            list.add(copyPart(part));
        }
        return list;
    }

    private static Object[] copiesOf(@Nullable Object[] parts) throws Throwable {
        Object[] copies = new Object[parts.length];
        for (int i = 0; i < parts.length; i++) {
            copies[i] = copyPart(parts[i]);
        }
        return copies;
    }

    private static Collection<Object> addAll(Collection<Object> target, @Nullable Object[] parts) throws Throwable {
        for (Object part : parts) {
            target.add(copyPart(part));
        }
        return target;
    }

    private static Map<Object, Object> putAll(Map<Object, Object> target, @Nullable Object[] parts) throws Throwable {
        for (int i = 0; i + 1 < parts.length; i += 2) {
            target.put(copyPart(parts[i]), copyPart(parts[i + 1]));
        }
        return target;
    }

    private static Map.Entry<Class<?>, Maker> maker(Class<?> type, Maker maker) {
        return Map.entry(type, maker);
    }
}
