package io.seawall.internal.value;

import java.util.List;

/** A top-level class, so that it can be loaded again by itself. */
public record Restarted(List<Restarted> children, String name) {}
