package io.seawall.applications.ruoyi;

import static io.seawall.applications.Deployment.JDBC;
import static io.seawall.applications.Deployment.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.applications.Deployment;
import io.seawall.applications.Deployment.Outcome;
import io.seawall.applications.ruoyi.Admin.Permissions;
import io.seawall.applications.ruoyi.Admin.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AdminTest {
    @AfterEach
    void leaveTenant() {
        Admin.TENANT.remove();
    }

    @Test
    void tenantsStayApartAndEveryEvictionLands() {
        Outcome outcome = Deployment.onBothCaches(nodes -> {
            nodes.redis.commands().select(2);
            nodes.redis.commands().configSet("requirepass", "secret");
            String[] properties = {without(JDBC), "spring.data.redis.password=secret", "spring.data.redis.database=2"};
            Permissions first = nodes.start(Admin.class, properties).getBean(Permissions.class);
            Permissions second = nodes.start(Admin.class, properties).getBean(Permissions.class);
            nodes.database.write("1/role/5", "clerk");
            nodes.database.write("2/role/5", "owner");
            nodes.database.write("client/web", "site");

            List<Object> seen = new ArrayList<>();
            seen.add(List.of(role(first, "1"), first.client("web"), role(first, "2"), second.client("web")));
            Admin.TENANT.set("1");
            second.rename(5, "cashier");
            seen.add(List.of(role(first, "1"), role(second, "1"), role(first, "2")));
            Admin.TENANT.set("1");
            second.importRoles(() -> nodes.database.write("1/role/5", "porter"));
            seen.add(List.of(role(first, "1"), role(first, "2")));

            // A job with no tenant clears all of them, also one that its node has never served.
            Admin.TENANT.remove();
            second.importRoles(() -> nodes.database.write("2/role/5", "founder"));
            seen.add(List.of(role(first, "2"), role(second, "2")));
            seen.add(nodes.redis.commands().keys("*role*2:*5").stream()
                    .map(key -> (nodes.redis.commands().ttl(key) + 99) / 100)
                    .toList());
            return seen;
        });

        assertThat(outcome)
                .isEqualTo(new Outcome(
                        List.of(
                                List.of("clerk", "site", "owner", "site"),
                                List.of("cashier", "cashier", "owner"),
                                List.of("porter", "owner"),
                                List.of("founder", "founder"),
                                List.of(3L)),
                        6,
                        Set.of("client", "role:1", "role:2")));
    }

    private static String role(Permissions node, String tenant) {
        Admin.TENANT.set(tenant);
        Role role = node.role(5);
        assertThat(role.menus).hasSize(1);
        return role.name;
    }
}
