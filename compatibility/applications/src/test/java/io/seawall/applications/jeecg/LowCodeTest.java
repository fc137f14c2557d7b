package io.seawall.applications.jeecg;

import static io.seawall.applications.Deployment.JDBC;
import static io.seawall.applications.Deployment.REDISSON;
import static io.seawall.applications.Deployment.without;
import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.applications.Deployment;
import io.seawall.applications.Deployment.Outcome;
import io.seawall.applications.jeecg.LowCode.Console;
import io.seawall.applications.jeecg.LowCode.Lookups;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LowCodeTest {
    @Test
    void deletesByRedisNameEvictAndAClearRemovesKeysWrittenByHand() {
        Outcome outcome = Deployment.onBothCaches(nodes -> {
            Lookups lookups =
                    nodes.start(LowCode.class, without(REDISSON, JDBC)).getBean(Lookups.class);
            Console console =
                    nodes.start(LowCode.class, without(REDISSON, JDBC)).getBean(Console.class);
            nodes.database.write("size/1", "small");
            nodes.database.write("user/ann", "clerk");
            nodes.database.write("user/bob", "porter");

            List<Object> seen = new ArrayList<>();
            seen.add(List.of(lookups.text("size", "1"), lookups.user("ann"), lookups.user("bob")));
            nodes.database.write("size/1", "little");
            nodes.database.write("user/ann", "owner");
            console.refreshDictionaries();
            console.logOut("ann");
            seen.add(List.of(lookups.text("size", "1"), lookups.user("ann"), lookups.user("bob")));

            seen.add(console.translate("size", "1"));
            lookups.setText("size", "1", "tiny");
            seen.add(console.translate("size", "1"));

            seen.add(lookups.permission("ann", 2));
            nodes.database.write("user/ann", "guest");
            console.forgetPermission("ann", 2);
            seen.add(lookups.permission("ann", 2));
            return seen;
        });

        assertThat(outcome)
                .isEqualTo(new Outcome(
                        List.of(
                                List.of("small", "clerk", "porter"),
                                List.of("little", "owner", "porter"),
                                "little",
                                "tiny",
                                "owner2",
                                "guest2"),
                        8,
                        Set.of(LowCode.DICTIONARY, LowCode.USERS)));
    }
}
