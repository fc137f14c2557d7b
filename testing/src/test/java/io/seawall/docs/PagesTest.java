package io.seawall.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.internal.settings.LayeredSettings;
import io.seawall.testing.docs.Page;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class PagesTest {
    /** A table row that starts with a setting. The default is the code that opens the next cell, if any does. */
    private static final Pattern SETTING_ROW = Pattern.compile("(?m)^\\| `([a-z.-]+)` \\| (?:`([^`]+)`)?");

    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)");

    @Test
    void theSettingsPageListsExactlyTheRealSettingsAndDefaults() throws IOException {
        List<String> real = LayeredSettings.of(Map.of()).describe("any").stream()
                .map(setting -> setting.name() + "=" + setting.value())
                .toList();
        assertThat(SETTING_ROW.matcher(Page.read("docs/settings.md").text()).results())
                .map(row -> row.group(1) + "=" + Objects.requireNonNullElse(row.group(2), ""))
                .containsExactlyInAnyOrderElementsOf(real);
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        for (Page page : Page.all()) {
            assertThat(LOCAL_LINK.matcher(page.text()).results())
                    .as("links in %s", page.path())
                    .map(link -> page.path().resolveSibling(link.group(1)))
                    .allSatisfy(target -> assertThat(target).exists());
        }
    }

    @Test
    void bothReadmesShowTheSameCode() throws IOException {
        assertThat(codeIn("README.zh-CN.md")).isEqualTo(codeIn("README.md"));
    }

    private static List<String> codeIn(String page) throws IOException {
        return Page.read(page).examples().stream()
                .map(example -> example.code().replaceAll(" +// .*", ""))
                .toList();
    }
}
