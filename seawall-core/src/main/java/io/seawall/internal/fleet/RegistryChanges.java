package io.seawall.internal.fleet;

import io.seawall.spi.FleetRegistry.Section;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * News of the watched section. An item that this covers and that is not in {@code section} has gone.
 *
 * @param names the items that were read, or null if all were
 */
public record RegistryChanges(Section section, @Nullable Set<String> names) {

    public boolean covers(String name) {
        return names == null || names.contains(name);
    }
}
