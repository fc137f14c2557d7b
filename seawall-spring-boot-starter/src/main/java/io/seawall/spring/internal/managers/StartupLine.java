package io.seawall.spring.internal.managers;

import io.seawall.admin.SafeText;
import io.seawall.spring.internal.managers.Manager.Summary;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.util.ClassUtils;

/** The one line that says what is protected, what is not, and why. */
final class StartupLine {
    private static final System.Logger LOG = System.getLogger("io.seawall");
    private static final int NAMES_SHOWN = 20;

    private final List<String> protectedParts = new ArrayList<>();
    private final List<String> otherParts = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean surprising;
    private boolean sharesEvictions = true;

    void add(String label, Summary manager) {
        String name = label + " (" + ClassUtils.getShortName(manager.type()) + ")";
        if (manager.refusal() != null) {
            otherParts.add(name + ", as " + manager.refusal());
            surprising = true;
            return;
        }
        sharesEvictions &= manager.sharesEvictions();
        protectedParts.add(name
                + (manager.protectedCaches().isEmpty()
                        ? ", whose caches are made as they are used"
                        : ", with " + listed(manager.protectedCaches())));
        Map<String, List<String>> byReason = new TreeMap<>();
        new TreeMap<>(manager.refusals())
                .forEach((cache, reason) -> byReason.computeIfAbsent(reason, absent -> new ArrayList<>())
                        .add(cache));
        byReason.forEach((reason, caches) -> {
            otherParts.add("cache " + listed(caches) + " of " + label + ", as " + reason);
            surprising |= !reason.equals(Summary.EXCLUDED);
        });
    }

    void addOther(String label, Class<?> type, String reason) {
        otherParts.add(label + " (" + ClassUtils.getShortName(type) + "), as " + reason);
    }

    void warn(String note) {
        notes.add(note);
        surprising = true;
    }

    void log(String store, String namespace, boolean mirroring) {
        List<String> sentences = new ArrayList<>();
        sentences.add("Seawall protects "
                + (protectedParts.isEmpty() ? "no cache manager" : String.join("; and ", protectedParts)));
        if (!otherParts.isEmpty()) {
            sentences.add("It does not protect " + String.join("; nor ", otherParts));
        }
        if (!protectedParts.isEmpty()) {
            sentences.add("Entries are in " + store + ", in namespace " + SafeText.quote(namespace));
            if (!store.equals("memory")) {
                sentences.add("Applications that share "
                        + (sharesEvictions && mirroring ? "entries" : "entries or evictions")
                        + " need the same seawall.namespace");
            }
        }
        sentences.addAll(notes);
        LOG.log(surprising || protectedParts.isEmpty() ? Level.WARNING : Level.INFO, String.join(". ", sentences));
    }

    private static String listed(Collection<String> names) {
        return names.stream().limit(NAMES_SHOWN).map(SafeText::quote).collect(Collectors.joining(", "))
                + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
    }
}
