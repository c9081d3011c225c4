package haizea.server.api;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.enactment.spi.Extras;
import haizea.formats.template.HaizeaAttribute;
import haizea.formats.text.InputException;
import haizea.formats.text.Recurrence;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.formats.xml.LeaseOrder;
import haizea.formats.xml.LeaseXml;
import haizea.formats.xml.XmlBinder;
import haizea.server.service.Submission;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a request for a lease, or a change to one, from the API's fields. */
final class LeaseForm {
    static final Operation SUBMIT = Operation.of(
            "POST leases",
            "Asks for a lease. One that is refused is answered too, in the state Rejected.",
            "Lease",
            "duration string Such as 2h30m, seconds, or unlimited.",
            "start string best_effort (the default), now, such as +2h, or a date and time.",
            "deadline string When it must have ended.",
            "vms integer How many VMs; 1 by default.",
            "cpu number Cores for each; 1 by default.",
            "memory integer MB for each; 1024 by default.",
            "resources object More for each, such as {\"GPU\": 1}.",
            "preemptible boolean Whether it may give way to others.",
            "name string What to call it.",
            "image string What its VMs boot from.",
            "ssh_keys array Public keys for all its VMs.",
            "from_lease integer A finished lease whose disks it starts from.",
            "user string Whom an admin asks for.",
            "xml string A whole <lease>, instead of all the above.",
            "zone string Of local times, and of a series; the server's by default.",
            "repeat string daily, weekly, weekdays, such as every 2 weeks, or such as mon,thu.",
            "count integer How many times it repeats in all.",
            "until string The last day on which it repeats.",
            "skip_conflicts boolean Book the other occurrences if some cannot be.",
            "dry_run boolean Only tell what would be decided.");

    static final Operation CHANGE = Operation.of(
            "POST leases/{id}",
            "Changes a lease, or ends it.",
            "Lease",
            "duration string The new one, or such as +30m or -30m.",
            "start string The new one, for a lease that has not begun.",
            "deadline string The new one, for a deadline lease.",
            "vms integer The new number.",
            "end boolean End it now, as done.");

    private static final int DESCRIBING_FIELDS = 13;

    private LeaseForm() {}

    static Submission submission(Fields fields, ZoneId serversZone) {
        Optional<String> xml = fields.text("xml");
        if (xml.isPresent()
                && SUBMIT.fields().stream().limit(DESCRIBING_FIELDS).anyMatch(field -> fields.has(field.name()))) {
            throw new InputException("xml describes the whole lease, so its other fields cannot be given with it");
        }
        ZoneId zone = fields.find("zone", WallClockTimes::zone).orElse(serversZone);
        LeaseXml lease = new XmlBinder("lease", warning -> {})
                .read(xml.orElseGet(() -> order(fields, zone).toXml()).stripLeading(), LeaseXml.class);
        fields.text("user").ifPresent(lease::giveTo);
        return new Submission(lease, zone, repeat(fields));
    }

    private static LeaseOrder order(Fields fields, ZoneId zone) {
        Map<String, String> extras = new LinkedHashMap<>();
        fields.texts("ssh_keys").forEach(key -> extras.put(Extras.SSH_KEY + "-" + (extras.size() + 1), key.strip()));
        fields.text("from_lease").ifPresent(id -> extras.put(Extras.FROM_LEASE, id));
        fields.text("name").ifPresent(name -> extras.put(Extras.NAME, name));
        return new LeaseOrder(
                vms(fields, 1),
                each(fields),
                fields.find("start", text -> LeaseOrder.startForServer(text, zone))
                        .orElse(HaizeaAttribute.BEST_EFFORT),
                fields.get("duration", Fields::duration),
                fields.find("deadline", text -> LeaseOrder.timeForServer(text, zone))
                        .orElse(""),
                fields.flag("preemptible"),
                fields.text("image").map(image -> new DiskImage(image, 0)).orElse(null),
                extras);
    }

    static int vms(Fields fields, int byDefault) {
        return (int) fields.whole("vms", byDefault, 1, Nodes.MAX_COUNT);
    }

    static Capacity each(Fields fields) {
        Map<String, Long> amounts = fields.amounts("resources");
        amounts.putIfAbsent(Capacity.CPU, fields.find("cpu", Values::cores).orElse(100L));
        amounts.putIfAbsent(Capacity.MEMORY, fields.whole("memory", 1024, 1, Capacity.MAX_AMOUNT));
        return new Capacity(amounts);
    }

    private static Submission.@Nullable Repeat repeat(Fields fields) {
        if (fields.has("repeat") != (fields.has("count") || fields.has("until"))) {
            throw new InputException("a series needs repeat, and count or until");
        }
        return fields.find("repeat", rule -> {
                    Recurrence.parse(rule);
                    return new Submission.Repeat(
                            rule.strip(),
                            fields.whole("count", Long.MAX_VALUE, 1, Recurrence.MOST_OCCURRENCES),
                            fields.find("until", day -> Times.dateTime(day).toLocalDate())
                                    .orElse(LocalDate.MAX),
                            fields.flag("skip_conflicts"));
                })
                .orElse(null);
    }

    static LeaseRequest changed(LeaseRequest request, Fields fields, long now, ZoneId zone) {
        Timing was = request.timing();
        if (fields.has("start") && was.type() != LeaseType.ADVANCE_RESERVATION && was.type() != LeaseType.DEADLINE) {
            throw new InputException("only a reservation or a deadline lease has a start to move");
        }
        if (fields.has("deadline") && was.type() != LeaseType.DEADLINE) {
            throw new InputException("only a deadline lease has a deadline to move");
        }
        int vms = vms(fields, request.nodes().count());
        if (vms != request.nodes().count() && request.nodes().sets().size() > 1) {
            throw new InputException("a lease of unlike VMs cannot be resized");
        }
        return request.with(
                new Timing(
                        was.type(),
                        was.submit(),
                        fields.find("start", text -> instant(text, now, zone)).orElse(was.start()),
                        fields.find("duration", text -> duration(text.strip(), was.duration()))
                                .orElse(was.duration()),
                        fields.find("deadline", text -> instant(text, now, zone))
                                .orElse(was.deadline())),
                vms == request.nodes().count()
                        ? request.nodes()
                        : Nodes.of(vms, request.nodes().get(0)));
    }

    static long instant(String text, long now, ZoneId zone) {
        return text.strip().equalsIgnoreCase(HaizeaAttribute.NOW) ? now : WallClockTimes.instant(text, now, zone);
    }

    private static long duration(String text, long old) {
        int sign = text.startsWith("+") ? 1 : text.startsWith("-") ? -1 : 0;
        long seconds = sign == 0 ? Fields.duration(text) : old + sign * Fields.duration(text.substring(1));
        if (seconds < 1 || seconds > Times.MAX_SECONDS) {
            throw new IllegalArgumentException(seconds < 1 ? "that would leave it no time" : "that is too long");
        }
        return seconds;
    }
}
