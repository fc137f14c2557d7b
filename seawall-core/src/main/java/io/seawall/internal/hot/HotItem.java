package io.seawall.internal.hot;

import io.seawall.spi.EntryKey;
import io.seawall.spi.FleetRegistry.Update;
import io.seawall.spi.Lifetime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two kinds of item that make a key hot. An item's name is {@code kind:length of cache:cache:key}. */
public enum HotItem {
    DETECTED("hot:"),
    MARKED("mark:");

    /**
     * An item that comes with the first mark and never ends. It keeps the section from expiring, and so from being evicted
     * under a {@code volatile} policy. If it goes, the marks were lost and not removed.
     */
    static final String ANCHOR = "marks";

    private static final Pattern LENGTH = Pattern.compile("(\\d{1,4}):");
    private static final Pattern SUM = Pattern.compile("\\d{1,18}");

    private final String prefix;

    HotItem(String prefix) {
        this.prefix = prefix;
    }

    /** Returns the updates that mark a key for this long, or unmark it. */
    public static List<Update> marking(EntryKey key, long life) {
        Update mark = MARKED.update(key, life);
        return life == 0 ? List.of(mark) : List.of(mark, new Update(ANCHOR, "", Lifetime.FOREVER));
    }

    public Update update(EntryKey key, long life) {
        return update(key, life, 0);
    }

    /** Returns an update whose body is the key's sum, for other nodes' listeners. */
    Update update(EntryKey key, long life, long sum) {
        return new Update(
                prefix + key.cache().length() + ":" + key.cache() + ":" + key.text(), Long.toString(sum), life);
    }

    static long sumIn(String body) {
        return SUM.matcher(body).matches() ? Long.parseLong(body) : 0;
    }

    /** Returns the key that an item is about, or null if the item is not of this kind. */
    public @Nullable EntryKey keyOf(String name) {
        if (!name.startsWith(prefix)) {
            return null;
        }
        Matcher length = LENGTH.matcher(name).region(prefix.length(), name.length());
        if (!length.lookingAt()) {
            return null;
        }
        int colon = length.end() + Integer.parseInt(length.group(1));
        return name.startsWith(":", colon)
                ? new EntryKey(name.substring(length.end(), colon), name.substring(colon + 1))
                : null;
    }
}
