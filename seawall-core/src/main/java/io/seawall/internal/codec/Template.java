package io.seawall.internal.codec;

import java.util.ArrayList;
import java.util.Date;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A private image of a decoded value, from which each caller gets a copy that is like a fresh decode. Copies share only
 * immutable parts. It never changes, so any number of threads can use it.
 */
public final class Template {
    private final Maker maker;

    /**
     * Each is a template, something that no caller can change, or a private plain date or {@code ArrayList} of such things.
     * Those two are the commonest mutable parts, so they are copied with no template to look through.
     */
    private final @Nullable Object[] parts;

    /** Makes one kind of object. It neither changes nor keeps the array. */
    interface Maker {
        Object make(@Nullable Object[] parts) throws Throwable;
    }

    Template(Maker maker, @Nullable Object[] parts) {
        this.maker = maker;
        this.parts = parts;
    }

    /**
     * Returns the template of a value that a default codec has just decoded from these bytes, or null if a copy might
     * differ from a decode. It keeps nothing of the value that can change, so a caller may have the value afterwards.
     */
    public static @Nullable Template of(Object decoded, byte[] bytes) {
        boolean json = !JavaFormat.isFormOf(bytes);
        Template template = TemplateBuilder.build(decoded, json);
        // Only a trial shows that a record's constructor leaves its parts alone, and that a hash table keeps its order.
        Object trial = template == null ? null : template.tryCopy();
        return trial != null && isAlike(template, TemplateBuilder.build(trial, json)) ? template : null;
    }

    /** Returns null if copying fails, as in a record's constructor. A decode then fails in its usual way, or works. */
    public @Nullable Object tryCopy() {
        try {
            return maker.make(parts);
        } catch (Throwable leftToTheDecoder) {
            return null;
        }
    }

    /** Returns what a copy holds in the place of this part. */
    @SuppressWarnings("JavaUtilDate")
    static @Nullable Object copyPart(@Nullable Object part) throws Throwable {
        if (part instanceof ArrayList<?> flat) {
            return new ArrayList<>(flat);
        } else if (part instanceof Date date) {
            return new Date(date.getTime());
        }
        return part instanceof Template nested ? nested.maker.make(nested.parts) : part;
    }

    /** Returns whether copies hold this part itself. */
    static boolean isShared(@Nullable Object part) {
        return !(part instanceof Template || part instanceof ArrayList || part instanceof Date);
    }

    private static boolean isAlike(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Template first && other instanceof Template second) {
            boolean alike = first.maker.equals(second.maker) && first.parts.length == second.parts.length;
            for (int i = 0; alike && i < first.parts.length; i++) {
                alike = isAlike(first.parts[i], second.parts[i]);
            }
            return alike;
        }
        return (one == null || other == null || one.getClass() == other.getClass()) && Objects.deepEquals(one, other);
    }
}
