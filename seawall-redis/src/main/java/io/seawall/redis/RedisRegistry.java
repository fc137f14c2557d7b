package io.seawall.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.seawall.SeawallException;
import io.seawall.internal.support.Futures;
import io.seawall.spi.FleetRegistry;
import io.seawall.spi.Lifetime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The board in Redis: one hash for each section. A post is the field {@code :name}, whose text is
 * {@code since:until:check:body}, with microseconds on the server's clock and the CRC-32C of the name and the body. The
 * other fields are the script's. A key of another type reads as empty, and the next post replaces it.
 */
final class RedisRegistry implements FleetRegistry {
    private static final String VERSION = "version";
    private static final byte[] NOTHING = {};
    private static final Pattern POST = Pattern.compile("(\\d{1,17}):(\\d{1,17}):(\\d{1,10}:(.*))", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    private static final int KEYS_PER_SCAN = 5_000;

    private final Supplier<Parts> parts;

    RedisRegistry(Supplier<Parts> parts) {
        this.parts = parts;
    }

    @Override
    public CompletableFuture<Long> version(String section) {
        return field(section, VERSION.getBytes(UTF_8))
                .thenApply(version -> version == null ? 0 : versionOf(new String(version, UTF_8)));
    }

    @Override
    public CompletableFuture<Section> read(String section) {
        byte[] key = parts.get().layout().boardOf(section);
        return parts.get()
                .router()
                .send(
                        key,
                        connection -> ErrorReplies.ifWrongType(
                                        connection.list(
                                                CommandType.HGETALL,
                                                Connection.args().add(key)),
                                        List.of())
                                .thenApply(fields -> pageOf(fields, connection.clock())));
    }

    @Override
    public CompletableFuture<Void> write(String section, List<Update> updates, boolean announce) {
        Map<String, Update> lastByName = new HashMap<>();
        updates.forEach(update -> lastByName.put(update.name(), update));
        return run(section, lastByName.values(), announce ? FleetRegistry.previewOf(updates) : null, "", NOTHING)
                .thenAccept(posted -> {});
    }

    @Override
    public CompletableFuture<Boolean> compareAndSet(String section, Update update, @Nullable String expectedBody) {
        if (expectedBody != null) {
            return run(
                    section,
                    List.of(update),
                    List.of(),
                    "content",
                    contentOf(update.name(), expectedBody).getBytes(UTF_8));
        }
        return run(section, List.of(update), List.of(), "absent", NOTHING)
                .thenCompose(
                        posted -> posted ? CompletableFuture.completedFuture(true) : replaceIfDamaged(section, update));
    }

    @Override
    public CompletableFuture<Set<String>> namespacesWith(String section) {
        Set<String> found = new ConcurrentSkipListSet<>();
        return parts.get()
                .topology()
                .refresh()
                .thenCompose(slots -> Futures.all(slots.primaries().stream()
                        .map(primary ->
                                primary.connection().thenCompose(connection -> scan(connection, section, "0", found)))
                        .toList()))
                .thenApply(done -> found);
    }

    private CompletableFuture<Void> scan(Connection connection, String section, String cursor, Set<String> found) {
        CommandArgs<byte[], byte[]> args = Connection.args()
                .add(cursor)
                .add("MATCH")
                .add(KeyLayout.patternOfBoards(section))
                .add("COUNT")
                .add(KEYS_PER_SCAN);
        return parts.get()
                .router()
                .inTime(connection.list(CommandType.SCAN, args))
                .thenCompose(page -> {
                    ((List<?>) page.get(1)).forEach(key -> found.add(KeyLayout.namespaceOf((byte[]) key)));
                    String next = new String((byte[]) page.get(0), UTF_8);
                    return next.equals("0")
                            ? CompletableFuture.completedFuture(null)
                            : scan(connection, section, next, found);
                });
    }

    /** Readers take a damaged post for none, but the script cannot tell, and it would block its name for good. */
    private CompletableFuture<Boolean> replaceIfDamaged(String section, Update update) {
        return field(section, fieldOf(update))
                .thenCompose(stored -> stored == null || intact(update.name(), stored) != null
                        ? CompletableFuture.completedFuture(false)
                        : run(section, List.of(update), List.of(), "stored", stored));
    }

    private CompletableFuture<byte @Nullable []> field(String section, byte[] field) {
        byte[] key = parts.get().layout().boardOf(section);
        return parts.get()
                .router()
                .send(
                        key,
                        connection -> ErrorReplies.ifWrongType(
                                connection.string(
                                        CommandType.HGET,
                                        Connection.args().add(key).add(field)),
                                NOTHING));
    }

    private CompletableFuture<Boolean> run(
            String section,
            Collection<Update> updates,
            @Nullable List<Update> preview,
            String condition,
            byte[] expected) {
        Parts open = parts.get();
        byte[] key = open.layout().boardOf(section);
        byte[] notice = preview == null ? NOTHING : open.channel().registryChanged(preview);
        return open.router()
                .send(
                        key,
                        connection -> connection.run(Script.POST, key, args -> {
                            args.add(open.channel().name())
                                    .add(notice)
                                    .add(condition)
                                    .add(expected);
                            for (Update update : updates) {
                                args.add(fieldOf(update))
                                        .add(contentOf(update.name(), update.body())
                                                .getBytes(UTF_8))
                                        .add(NANOSECONDS.toMicros(Math.min(update.life(), Lifetime.FOREVER)));
                            }
                        }))
                .thenApply(reply -> {
                    String outcome = new String((byte[]) reply.get(1), UTF_8);
                    if (outcome.equals("full")) {
                        throw new SeawallException(
                                "The fleet registry is full: it holds " + MAX_ITEMS + " items at most");
                    }
                    return outcome.equals("posted");
                });
    }

    private static Section pageOf(List<Object> fields, ServerClock clock) {
        long nodeNow = clock.nodeNow();
        Instant now = instantOf(clock.offset().reachedBy(nodeNow));
        long version = 0;
        Map<String, Item> items = new HashMap<>();
        for (int i = 0; i + 1 < fields.size(); i += 2) {
            String field = new String((byte[]) fields.get(i), UTF_8);
            byte[] stored = (byte[]) fields.get(i + 1);
            Item post = field.startsWith(":") ? intact(field.substring(1), stored) : null;
            if (post != null && post.until().isAfter(now)) {
                items.put(field.substring(1), post);
            } else if (field.equals(VERSION)) {
                version = versionOf(new String(stored, UTF_8));
            }
        }
        return new Section(version, now, nodeNow, items);
    }

    private static @Nullable Item intact(String name, byte[] stored) {
        Matcher post = POST.matcher(new String(stored, UTF_8));
        return post.matches() && post.group(3).equals(contentOf(name, post.group(4)))
                ? new Item(
                        post.group(4),
                        instantOf(Long.parseLong(post.group(1))),
                        instantOf(Long.parseLong(post.group(2))))
                : null;
    }

    private static byte[] fieldOf(Update update) {
        return (":" + update.name()).getBytes(UTF_8);
    }

    private static String contentOf(String name, String body) {
        return EntryFormat.crcOf((name + body).getBytes(UTF_8)) + ":" + body;
    }

    private static long versionOf(String text) {
        return NUMBER.matcher(text).matches() ? Long.parseLong(text) : 0;
    }

    private static Instant instantOf(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
