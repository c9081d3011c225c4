package haizea.opennebula;

import static haizea.opennebula.Numbers.amount;
import static haizea.opennebula.Numbers.number;

import haizea.core.lease.Capacity;
import haizea.formats.io.Xml;
import haizea.formats.template.HaizeaAttribute;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.w3c.dom.Element;

/**
 * What is needed of a {@code <VM>}.
 *
 * @param hostId of its last host, which it may have left; -1 if it never had one
 * @param attributes each {@code HAIZEA}; one that is no vector has its text under the empty key
 * @param notes what we wrote into its template
 * @param cpuPercent negative if unknown
 */
record OneVm(
        int id,
        int ownerId,
        String owner,
        int state,
        int lcmState,
        long createdAt,
        Capacity size,
        int hostId,
        boolean isOnItsFirstHost,
        List<Map<String, String>> attributes,
        List<String> requirements,
        boolean wantsNetworkChosen,
        Map<String, String> notes,
        List<String> addresses,
        double cpuPercent,
        String error) {
    static final int PENDING = 1;
    static final int HOLD = 2;
    static final int ACTIVE = 3;
    static final int STOPPED = 4;
    static final int SUSPENDED = 5;
    static final int DONE = 6;
    static final int POWEROFF = 8;

    private static final int RUNNING = 3;
    private static final int SHUTDOWN = 12;
    private static final Set<Integer> FAILURES = Set.of(36, 37, 38, 39, 40, 41, 42, 44, 46, 47, 48, 49, 50, 61);

    static OneVm of(Element vm) {
        Map<String, String> notes = new HashMap<>();
        List<Map<String, String>> attributes = new ArrayList<>();
        for (Element attribute : Xml.all(vm, "USER_TEMPLATE", "*")) {
            if (attribute.getTagName().equals(HaizeaAttribute.NAME)) {
                attributes.add(vector(attribute));
            } else if (attribute.getTagName().startsWith(WriteBack.PREFIX)) {
                notes.put(attribute.getTagName(), attribute.getTextContent());
            }
        }
        List<Element> history = Xml.all(vm, "HISTORY_RECORDS", "HISTORY");
        List<Element> cards = Xml.all(vm, "TEMPLATE", "NIC");
        return new OneVm(
                (int) number(vm, -1, "ID"),
                (int) number(vm, -1, "UID"),
                Xml.text(vm, "UNAME"),
                (int) number(vm, 0, "STATE"),
                (int) number(vm, 0, "LCM_STATE"),
                (long) number(vm, 0, "STIME"),
                // OpenNebula cuts the percent off, in single precision. Rounding never plans less than that.
                Capacity.of(
                        amount(100 * number(vm, 0, "TEMPLATE", "CPU") + 1e-3),
                        amount(number(vm, 0, "TEMPLATE", "MEMORY"))),
                history.isEmpty() ? -1 : (int) number(history.get(history.size() - 1), -1, "HID"),
                history.size() == 1 && number(history.get(0), 0, "SEQ") == 0,
                attributes,
                Stream.of(
                                Xml.text(vm, "TEMPLATE", "AUTOMATIC_REQUIREMENTS"),
                                Xml.text(vm, "USER_TEMPLATE", "SCHED_REQUIREMENTS"))
                        .filter(text -> !text.isEmpty())
                        .toList(),
                cards.stream()
                        .anyMatch(card -> Xml.text(card, "NETWORK_MODE").equalsIgnoreCase("auto")
                                && Xml.text(card, "NETWORK_ID").isEmpty()),
                notes,
                cards.stream()
                        .flatMap(card -> Stream.of(Xml.text(card, "IP"), Xml.text(card, "IP6")))
                        .filter(text -> !text.isEmpty())
                        .toList(),
                number(vm, -1, "MONITORING", "CPU"),
                Xml.text(vm, "USER_TEMPLATE", "ERROR"));
    }

    private static Map<String, String> vector(Element attribute) {
        Map<String, String> values = new TreeMap<>();
        Xml.all(attribute, "*").forEach(value -> values.put(value.getTagName(), value.getTextContent()));
        return values.isEmpty() ? Map.of("", attribute.getTextContent()) : values;
    }

    boolean waits() {
        return state == PENDING || state == HOLD;
    }

    boolean holdsHost() {
        return state == ACTIVE || state == SUSPENDED || state == POWEROFF;
    }

    boolean isRunning() {
        return state == ACTIVE && lcmState == RUNNING;
    }

    boolean isTerminating() {
        return state == ACTIVE && lcmState == SHUTDOWN;
    }

    boolean hasFailed() {
        return state == ACTIVE && FAILURES.contains(lcmState);
    }

    /** In a transition, or out of touch. */
    boolean isBusy() {
        return state == ACTIVE && !isRunning() && !hasFailed();
    }
}
