package io.seawall.spring.internal.redisnames;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisClusterNode;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.core.Cursor;
import org.springframework.data.redis.core.ScanOptions;

/** Walks the keys of one server, or of every primary of a cluster. */
final class Scans {
    private static final int PAGE_SIZE = 1_000;

    private Scans() {}

    /** Gives the keys that start with a prefix to a reader, a page at a time, for as long as that returns true. */
    static void read(RedisConnection redis, String prefix, Predicate<List<byte[]>> reader) {
        ScanOptions options = ScanOptions.scanOptions()
                .match((prefix.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + '*').getBytes(UTF_8))
                .count(PAGE_SIZE)
                .build();
        if (redis instanceof RedisClusterConnection cluster) {
            for (RedisClusterNode node : cluster.clusterGetNodes()) {
                if (node.isMaster() && !node.isMarkedAsFail() && !read(cluster.scan(node, options), reader)) {
                    return;
                }
            }
        } else {
            read(redis.keyCommands().scan(options), reader);
        }
    }

    private static boolean read(Cursor<byte[]> keys, Predicate<List<byte[]>> reader) {
        try (keys) {
            while (keys.hasNext()) {
                List<byte[]> page = new ArrayList<>();
                while (page.size() < PAGE_SIZE && keys.hasNext()) {
                    page.add(keys.next());
                }
                if (!reader.test(page)) {
                    return false;
                }
            }
            return true;
        }
    }
}
