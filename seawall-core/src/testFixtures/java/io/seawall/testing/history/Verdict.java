package io.seawall.testing.history;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The result of checking one read: the allowances that it needed, and the first guarantee that it broke. */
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
