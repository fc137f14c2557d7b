package io.seawall.spring.internal.observe;

import io.seawall.HotKey;
import io.seawall.Seawall;
import io.seawall.admin.NodeAdmin;
import io.seawall.admin.SettingInForce;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** Shows the fleet's hot keys, and each cache's settings with where they came from. It changes nothing. */
@Endpoint(id = "seawall")
public final class SeawallEndpoint {
    private static final int MAX_KEYS = 100;

    private final Seawall node;

    SeawallEndpoint(Seawall node) {
        this.node = node;
    }

    @ReadOperation
    public Map<String, Object> report() {
        NodeAdmin view = node.admin();
        Map<String, Object> caches = new LinkedHashMap<>();
        for (String cache : view.cacheNames()) {
            Map<String, Object> settings = new LinkedHashMap<>();
            view.settingsOf(cache).forEach(setting -> settings.put(setting.name(), describe(setting)));
            caches.put(cache, settings);
        }
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("store", view.storeName());
        report.put(
                "hotKeys",
                node.hotKeys(MAX_KEYS).stream()
                        .filter(HotKey::isHot)
                        .map(SeawallEndpoint::describe)
                        .toList());
        report.put("caches", caches);
        return report;
    }

    private static Map<String, Object> describe(SettingInForce setting) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("value", setting.value());
        fields.put("from", setting.layer() == null ? "default" : HealthReport.nameOf(setting.layer()));
        return fields;
    }

    private static Map<String, Object> describe(HotKey key) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("cache", key.cache());
        fields.put("key", key.key());
        fields.put("readsPerSecond", key.readsPerSecond());
        fields.put("reason", HealthReport.nameOf(key.reason()));
        fields.put("since", Objects.toString(key.since(), ""));
        return fields;
    }
}
