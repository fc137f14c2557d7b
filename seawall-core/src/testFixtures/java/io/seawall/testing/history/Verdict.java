package io.seawall.testing.history;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How one read fared: the allowances that it needed, and the first promise that it broke. */
final class Verdict {
    final Set<Allowance> allowances = EnumSet.noneOf(Allowance.class);

    @Nullable
    Violation violation;

    Verdict allow(Allowance allowance) {
        allowances.add(allowance);
        return this;
    }

    Verdict reject(Violation found) {
        if (violation == null) {
            violation = found;
        }
        return this;
    }
}
