package io.seawall.testing.store;

import static io.seawall.testing.fixture.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.spi.Entry;
import io.seawall.spi.EntryKey;
import io.seawall.spi.Lease;
import io.seawall.spi.Lifetime;
import io.seawall.spi.Payload;
import io.seawall.spi.Scheduler;
import io.seawall.spi.StoreClient;
import io.seawall.spi.StoredValue;
import io.seawall.testing.fixture.Backend;
import io.seawall.testing.fixture.Site;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;

/** The setting of each part of the contract: one open store in a fresh namespace, and short words for its commands. */
abstract class StoreContract {
    static final EntryKey KEY = new EntryKey("items", "42");
    static final Lifetime TEN_MINUTES = lifetime(Duration.ofMinutes(10));

    static final long FIRST = 101;
    static final long SECOND = -202;
    static final long THIRD = Long.MAX_VALUE;
    static final long PUT_ID = Long.MIN_VALUE;

    @Parameter
    Backend backend;

    Site site;
    Peer self;
    StoreClient store;

    private final List<Peer> peers = new ArrayList<>();

    @BeforeEach
    void connect() {
        site = backend.site();
        self = join();
        store = self.store;
    }

    @AfterEach
    void disconnect() {
        peers.forEach(peer -> peer.store.close());
    }

    Peer join() {
        return join(site.namespace(), site.clock());
    }

    Peer join(String namespace, Scheduler clock) {
        Peer peer = new Peer(site.connect(), namespace, clock);
        peers.add(peer);
        peer.store.open(peer);
        await().until(() -> peer.subscribed);
        return peer;
    }

    Entry read() {
        return store.read(KEY).join();
    }

    Entry acquire(long token, long seenId) {
        return store.acquire(KEY, token, seenId).join();
    }

    /** Takes the lease, to replace whatever value is there. */
    Entry lease(long token) {
        StoredValue seen = read().value();
        Entry entry = acquire(token, seen == null ? 0 : seen.id());
        assertThat(entry.lease().isHeldBy(token)).as("granted in %s", entry).isTrue();
        return entry;
    }

    Entry fill(long token, String text) {
        return store.fill(KEY, token, payload(text), TEN_MINUTES).join();
    }

    void load(long token, String text) {
        lease(token);
        fill(token, text);
    }

    void release(long token, Lease.Release reason) {
        store.release(KEY, token, reason).join();
    }

    void invalidate() {
        store.invalidate(KEY, 0).join();
    }

    void put(String text) {
        store.put(KEY, PUT_ID, payload(text), TEN_MINUTES, 0).join();
    }

    long now() {
        return site.clock().nanoTime();
    }

    /** Runs commands, and returns the span in which the store ran them. */
    Span during(Runnable commands) {
        long start = now();
        commands.run();
        return new Span(start, now());
    }

    /** Checks a time that the store worked out as so long after a command. On a manual clock it must be exact. */
    void assertAfter(long time, Span command, Duration span) {
        long doubt = site.hasManualClock() ? 0 : Duration.ofSeconds(1).toNanos();
        assertThat(time - span.toNanos()).isBetween(command.start - doubt, command.end + doubt);
    }

    /** As {@link #assertAfter}, for a time that may only err on the early side. */
    void assertDeadline(long time, Span command, Duration span) {
        assertAfter(time, command, span);
        assertThat(time - span.toNanos()).isLessThanOrEqualTo(command.end + rounding());
    }

    /** Returns the allowance for Redis's coarser clock. */
    long rounding() {
        return site.hasManualClock() ? 0 : Duration.ofMillis(5).toNanos();
    }

    static Payload payload(String text) {
        return Payload.of(text.getBytes(UTF_8));
    }

    static String textOf(StoredValue value) {
        return value == null ? null : new String(value.payload().bytes(), UTF_8);
    }

    static Lifetime lifetime(Duration life) {
        return new Lifetime(life.toNanos(), life.toNanos(), life.toNanos());
    }

    record Span(long start, long end) {}
}
