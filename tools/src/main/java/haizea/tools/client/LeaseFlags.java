package haizea.tools.client;

import com.fasterxml.aalto.stax.OutputFactoryImpl;
import haizea.config.InputException;
import haizea.config.Times;
import haizea.config.Values;
import haizea.config.WallClockTimes;
import haizea.config.Words;
import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.enactment.Extras;
import haizea.tools.Flags;
import java.io.StringWriter;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.apache.commons.cli.CommandLine;

/** The flags that describe a lease, and the XML that they stand for. */
final class LeaseFlags {
    static final List<String> NAMES = List.of(
            "start",
            "duration",
            "deadline",
            "numnodes",
            "preemptible",
            "non-preemptible",
            "cpu",
            "mem",
            "vmimage",
            "vmimagesize",
            "res",
            "ssh-key",
            "ssh-key-each",
            "from-lease");

    private final CommandLine line;
    private final StringWriter text = new StringWriter();
    private final XMLStreamWriter xml;

    private LeaseFlags(CommandLine line) throws XMLStreamException {
        this.line = line;
        xml = new OutputFactoryImpl().createXMLStreamWriter(text);
    }

    static Flags addTo(Flags flags) {
        return flags.value(
                        "t",
                        "start",
                        "WHEN",
                        "best_effort (the default), now, +2h, +HH:MM:SS, or such as '2027-03-01 14:00'.")
                .value("d", "duration", "TIME", "Such as 2h30m, 02:30:00, or unlimited.")
                .value(null, "deadline", "WHEN", "It must have ended by then, and --start is its earliest start.")
                .value("n", "numnodes", "N", "How many VMs. Default: 1.")
                .toggle(null, "preemptible", "It may be suspended or restarted for others, and so can start sooner.")
                .toggle(null, "non-preemptible", "It may not (the default).")
                .value("c", "cpu", "CORES", "For each VM; may be a fraction. Default: 1.")
                .value("m", "mem", "MB", "For each VM. Default: 1024.")
                .value(null, "res", "NAME:N,...", "More for each VM, such as GPU:1 or Disk:20000.")
                .value("i", "vmimage", "NAME", "The disk image. Default: none, or the site's.")
                .value("z", "vmimagesize", "MB", "Its size, for simulated hosts. Default: 0.")
                .value(null, "from-lease", "ID", "Start from the disks that a finished lease of yours has left.")
                .value(null, "ssh-key", "FILE", "Public keys that may log in to all the VMs.")
                .value(
                        null,
                        "ssh-key-each",
                        "FILE",
                        "A public key for each VM, a line each. --numnodes defaults to their number.");
    }

    /** Written directly: JAXB would double the time that the command takes. */
    static String toXml(CommandLine line) {
        if (line.hasOption("preemptible") && line.hasOption("non-preemptible")) {
            throw new InputException("give --preemptible or --non-preemptible, not both");
        }
        if (line.hasOption("vmimagesize") && !line.hasOption("vmimage")) {
            throw new InputException("--vmimagesize needs --vmimage");
        }
        try {
            return new LeaseFlags(line).lease();
        } catch (XMLStreamException e) {
            throw new InputException("a name or key has a character that cannot be sent: " + e.getMessage());
        }
    }

    private String lease() throws XMLStreamException {
        open("lease", "preemptible", Boolean.toString(line.hasOption("preemptible")));
        open("nodes");
        List<String> ownKeys = keys("ssh-key-each");
        String vms = whole("numnodes", Integer.toString(Math.max(1, ownKeys.size())), 1, Nodes.MAX_COUNT);
        if (!ownKeys.isEmpty() && ownKeys.size() != Integer.parseInt(vms)) {
            throw new InputException(
                    "--ssh-key-each has " + Words.count(ownKeys.size(), "key") + " for " + vms + " VMs");
        }
        open("node-set", "numnodes", vms);
        long cpu = Flags.read(line, "cpu", "1", cores -> Math.round(100 * Values.decimal(cores, 0.01, 1e6)));
        leaf("res", "type", Capacity.CPU, "amount", Long.toString(cpu));
        leaf("res", "type", Capacity.MEMORY, "amount", whole("mem", "1024", 1, Capacity.MAX_AMOUNT));
        for (Map.Entry<String, Long> more :
                Flags.read(line, "res", "", LeaseFlags::resources).entrySet()) {
            leaf("res", "type", more.getKey(), "amount", more.getValue().toString());
        }
        xml.writeEndElement();
        xml.writeEndElement();
        start();
        leaf("duration", "time", Flags.read(line, "duration", null, LeaseFlags::duration));
        if (line.hasOption("deadline")) {
            leaf("deadline", "time", Flags.read(line, "deadline", null, LeaseFlags::time));
        }
        open("software");
        if (line.hasOption("vmimage")) {
            leaf(
                    "disk-image",
                    "id",
                    line.getOptionValue("vmimage"),
                    "size",
                    whole("vmimagesize", "0", 0, Capacity.MAX_AMOUNT));
        } else {
            leaf("none");
        }
        xml.writeEndElement();
        extras(ownKeys);
        xml.writeEndDocument();
        xml.close();
        return text.toString();
    }

    private static Map<String, Long> resources(String text) {
        Map<String, Long> amounts = Values.amounts(text);
        if (amounts.containsKey(Capacity.CPU) || amounts.containsKey(Capacity.MEMORY)) {
            throw new IllegalArgumentException("CPU and memory are given with --cpu and --mem");
        }
        return amounts;
    }

    private List<String> keys(String flag) {
        return line.hasOption(flag) ? SshKeys.read(Values.path(line.getOptionValue(flag))) : List.of();
    }

    private void extras(List<String> ownKeys) throws XMLStreamException {
        Map<String, String> extras = new LinkedHashMap<>();
        keys("ssh-key").forEach(key -> extras.put(Extras.SSH_KEY + "-" + (extras.size() + 1), key));
        for (int vm = 0; vm < ownKeys.size(); vm++) {
            extras.put(Extras.VM_SSH_KEY + (vm + 1), ownKeys.get(vm));
        }
        if (line.hasOption("from-lease")) {
            extras.put(Extras.FROM_LEASE, whole("from-lease", "", 1, Integer.MAX_VALUE));
        }
        if (!extras.isEmpty()) {
            open("extra");
            for (Map.Entry<String, String> extra : extras.entrySet()) {
                leaf("attr", "name", extra.getKey(), "value", extra.getValue());
            }
        }
    }

    private void start() throws XMLStreamException {
        open("start");
        switch (line.getOptionValue("start", "best_effort").toLowerCase(Locale.ROOT)) {
            case "best_effort", "best-effort" -> {}
            case "now" -> leaf("now");
            default -> leaf("exact", "time", Flags.read(line, "start", null, LeaseFlags::time));
        }
        xml.writeEndElement();
    }

    private static String duration(String written) {
        long seconds = WallClockTimes.duration(written);
        if (seconds == 0) {
            throw new IllegalArgumentException("a lease lasts at least a second");
        }
        return Times.formatSpan(seconds);
    }

    /** A relative time is left to the server's clock. A local one gets the user's offset. */
    private static String time(String written) {
        if (written.startsWith("+")) {
            return "+" + Times.formatSpan(WallClockTimes.duration(written.substring(1)));
        }
        ZoneId zone = WallClockTimes.systemZone();
        return WallClockTimes.withOffset(WallClockTimes.instant(written, 0, zone), zone);
    }

    private String whole(String flag, String byDefault, long least, long most) {
        return Flags.read(line, flag, byDefault, number -> Long.toString(Values.whole(number, least, most)));
    }

    private void open(String name, String... attributes) throws XMLStreamException {
        xml.writeStartElement(name);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.writeAttribute(attributes[i], attributes[i + 1]);
        }
    }

    private void leaf(String name, String... attributes) throws XMLStreamException {
        open(name, attributes);
        xml.writeEndElement();
    }
}
