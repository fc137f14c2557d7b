package io.seawall.admin;

import io.seawall.HotKey;
import io.seawall.Strategy;
import java.util.List;

/** One key's entry, and how the nodes treat the key. */
public interface KeyDetail extends EntryDetail {
    HotKey heat();

    int replicasWanted();

    int replicasFilled();

    /** Returns the strategy in force for this key, which is never {@code AUTO}. */
    Strategy strategy();

    /** Returns the setting that chose the strategy. */
    SettingInForce strategySetting();

    /** Returns every setting of the key's cache. */
    List<SettingInForce> settings();
}
