package io.seawall.internal.report;

import io.seawall.admin.FleetEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A node's latest events. Keys have a list of their own, so that a flood of them does not push out an outage. */
final class RecentEvents {
    private static final int KEPT = 20;

    private final Deque<FleetEvent> ofKeys = new ArrayDeque<>();
    private final Deque<FleetEvent> others = new ArrayDeque<>();

    synchronized void add(FleetEvent event) {
        Deque<FleetEvent> list = event.key().isEmpty() ? others : ofKeys;
        list.add(event);
        if (list.size() > KEPT) {
            list.remove();
        }
    }

    synchronized List<FleetEvent> notOfKeys() {
        return new ArrayList<>(others);
    }

    synchronized List<FleetEvent> all() {
        List<FleetEvent> all = notOfKeys();
        all.addAll(ofKeys);
        return all;
    }
}
