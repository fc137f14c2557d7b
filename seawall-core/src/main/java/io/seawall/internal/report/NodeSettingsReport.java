package io.seawall.internal.report;

import io.seawall.admin.SettingInForce;
import java.util.List;
import java.util.Map;

/** The settings that some layer sets, for each of a node's caches. Nodes that agree share one post. */
public record NodeSettingsReport(Map<String, List<SettingInForce>> caches) {
    public static final String SECTION = "settings";
}
