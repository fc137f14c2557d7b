package io.seawall.applications.pig;

import static io.seawall.applications.Deployment.JDBC;
import static io.seawall.applications.Deployment.REDISSON;
import static io.seawall.applications.Deployment.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.applications.Deployment;
import io.seawall.applications.Deployment.Outcome;
import io.seawall.applications.pig.Services.Auth;
import io.seawall.applications.pig.Services.Management;
import io.seawall.applications.pig.Services.Upms;
import io.seawall.applications.pig.Services.User;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ServicesTest {
    @Test
    void oneServiceEvictsWhatAServiceWithAnotherNameHasCached() {
        Outcome outcome = Deployment.onBothCaches(nodes -> {
            String libraries = without(REDISSON, JDBC);
            Auth auth = nodes.start(Auth.class, libraries, "spring.application.name=auth")
                    .getBean(Auth.class);
            Auth otherAuth = nodes.start(Auth.class, libraries, "spring.application.name=auth")
                    .getBean(Auth.class);
            Management upms = nodes.start(Upms.class, libraries, "spring.application.name=upms")
                    .getBean(Management.class);
            nodes.database.write("role/ann", "clerk");
            nodes.database.write("menu/clerk", "orders");

            List<Object> seen = new ArrayList<>();
            seen.addAll(List.of(auth.login("ann").role(), otherAuth.login("ann").role()));
            upms.update(new User("ann", "owner"));
            seen.addAll(List.of(otherAuth.login("ann").role(), auth.login("ann").role()));
            upms.resetRoles("ann");
            seen.add(auth.login("ann").role());
            seen.addAll(List.of(upms.menu("clerk").data(), upms.menu("clerk").data()));
            upms.setMenu("clerk", "stock");
            seen.add(upms.menu("clerk").data());
            return seen;
        });

        assertThat(outcome)
                .isEqualTo(new Outcome(
                        List.of("clerk", "clerk", "owner", "owner", "guest", "orders", "orders", "stock"),
                        5,
                        Set.of("menu_details", "user_details")));
    }
}
