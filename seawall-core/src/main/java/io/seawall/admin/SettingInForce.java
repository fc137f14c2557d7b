package io.seawall.admin;

import org.jspecify.annotations.Nullable;

/**
 * One setting as it applies to a cache, fit to show to a person.
 *
 * @param name the canonical name, without {@code defaults.} or {@code caches.NAME.}
 * @param value the value as text, with no password in it; empty if there is none
 * @param layer the layer that set it, or null if it is the default
 */
public record SettingInForce(
        String name, String value, @Nullable Layer layer) {}
