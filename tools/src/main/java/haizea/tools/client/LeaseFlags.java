package haizea.tools.client;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Nodes;
import haizea.enactment.spi.Extras;
import haizea.formats.template.HaizeaAttribute;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import haizea.formats.xml.LeaseOrder;
import haizea.tools.cli.Flags;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;

/** The flags that describe a lease. */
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
            "from-lease",
            "name");

    private LeaseFlags() {}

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
                .value(null, "name", "NAME", "What to call the lease.")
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

    static LeaseOrder read(CommandLine line, ZoneId zone) {
        if (line.hasOption("preemptible") && line.hasOption("non-preemptible")) {
            throw new InputException("give --preemptible or --non-preemptible, not both");
        }
        if (line.hasOption("vmimagesize") && !line.hasOption("vmimage")) {
            throw new InputException("--vmimagesize needs --vmimage");
        }
        List<String> ownKeys = keys(line, "ssh-key-each");
        int vms =
                (int) Flags.whole(line, "numnodes", Integer.toString(Math.max(1, ownKeys.size())), 1, Nodes.MAX_COUNT);
        if (!ownKeys.isEmpty() && ownKeys.size() != vms) {
            throw new InputException(
                    "--ssh-key-each has " + Words.count(ownKeys.size(), "key") + " for " + vms + " VMs");
        }
        Map<String, Long> amounts = Flags.read(line, "res", "", LeaseFlags::resources);
        amounts.put(Capacity.CPU, Flags.read(line, "cpu", "1", Values::cores));
        amounts.put(Capacity.MEMORY, Flags.whole(line, "mem", "1024", 1, Capacity.MAX_AMOUNT));
        return new LeaseOrder(
                vms,
                new Capacity(amounts),
                Flags.read(line, "start", HaizeaAttribute.BEST_EFFORT, text -> LeaseOrder.startForServer(text, zone)),
                Flags.read(line, "duration", null, WallClockTimes::leaseDuration),
                line.hasOption("deadline")
                        ? Flags.read(line, "deadline", null, text -> LeaseOrder.timeForServer(text, zone))
                        : "",
                line.hasOption("preemptible"),
                line.hasOption("vmimage")
                        ? new DiskImage(
                                line.getOptionValue("vmimage"),
                                Flags.whole(line, "vmimagesize", "0", 0, Capacity.MAX_AMOUNT))
                        : null,
                extras(line, ownKeys));
    }

    private static Map<String, Long> resources(String text) {
        Map<String, Long> amounts = Values.amounts(text);
        if (amounts.containsKey(Capacity.CPU) || amounts.containsKey(Capacity.MEMORY)) {
            throw new IllegalArgumentException("CPU and memory are given with --cpu and --mem");
        }
        return amounts;
    }

    private static List<String> keys(CommandLine line, String flag) {
        return line.hasOption(flag) ? SshKeys.read(Values.path(line.getOptionValue(flag))) : List.of();
    }

    private static Map<String, String> extras(CommandLine line, List<String> ownKeys) {
        Map<String, String> extras = new LinkedHashMap<>();
        keys(line, "ssh-key").forEach(key -> extras.put(Extras.SSH_KEY + "-" + (extras.size() + 1), key));
        for (int vm = 0; vm < ownKeys.size(); vm++) {
            extras.put(Extras.VM_SSH_KEY + (vm + 1), ownKeys.get(vm));
        }
        if (line.hasOption("name")) {
            extras.put(Extras.NAME, line.getOptionValue("name"));
        }
        if (line.hasOption("from-lease")) {
            extras.put(Extras.FROM_LEASE, Long.toString(Flags.whole(line, "from-lease", null, 1, Integer.MAX_VALUE)));
        }
        return extras;
    }
}
