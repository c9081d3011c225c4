package haizea.tools.client;

import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.tools.cli.Flags;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.commons.cli.CommandLine;
import org.jspecify.annotations.Nullable;

/** A {@link LeaseSpec} in flags. Each flag is one entry. */
final class LeaseFlags {
    /** The placeholder is null for a flag that takes no value. */
    private record Entry(
            @Nullable String letter,
            String name,
            @Nullable String placeholder,
            String help,
            BiFunction<LeaseSpec.Builder, String, LeaseSpec.Builder> setter) {}

    private static final List<Entry> ALL = List.of(
            new Entry(
                    "t",
                    "start",
                    "WHEN",
                    "best_effort (the default), now, +2h, +HH:MM:SS, or such as '2027-03-01 14:00'.",
                    (lease, text) -> lease.start(When.start(text))),
            new Entry(
                    "d",
                    "duration",
                    "TIME",
                    "Such as 2h30m, 02:30:00, or unlimited.",
                    (lease, text) -> lease.seconds(WallClockTimes.leaseDuration(text))),
            new Entry(
                    null,
                    "deadline",
                    "WHEN",
                    "It must have ended by then, and --start is its earliest start.",
                    (lease, text) -> lease.deadline(When.time(text))),
            new Entry(
                    "n",
                    "numnodes",
                    "N",
                    "How many VMs. Default: " + LeaseSpec.DEFAULT_VMS + ".",
                    (lease, text) -> lease.vms((int) Values.whole(text, 1, Nodes.MAX_COUNT))),
            new Entry(
                    null,
                    "preemptible",
                    null,
                    "It may be suspended or restarted for others, and so can start sooner.",
                    (lease, text) -> lease.preemptible(true)),
            new Entry(
                    null,
                    "non-preemptible",
                    null,
                    "It may not (the default).",
                    (lease, text) -> lease.preemptible(false)),
            new Entry(
                    "c",
                    "cpu",
                    "CORES",
                    "For each VM; may be a fraction. Default: " + LeaseSpec.DEFAULT_CORES + ".",
                    (lease, text) -> lease.cpu(Values.cores(text))),
            new Entry(
                    "m",
                    "mem",
                    "MB",
                    "For each VM. Default: " + LeaseSpec.DEFAULT_MEGABYTES + ".",
                    (lease, text) -> lease.memory(Values.whole(text, 1, Capacity.MAX_AMOUNT))),
            new Entry(null, "name", "NAME", "What to call the lease.", LeaseSpec.Builder::name),
            new Entry(
                    null,
                    "res",
                    "NAME:N,...",
                    "More for each VM, such as GPU:1 or Disk:20000.",
                    (lease, text) -> lease.resources(resources(text))),
            new Entry(
                    "i", "vmimage", "NAME", "The disk image. Default: none, or the site's.", LeaseSpec.Builder::image),
            new Entry(
                    "z",
                    "vmimagesize",
                    "MB",
                    "Its size, for simulated hosts. Default: 0.",
                    (lease, text) -> lease.imageMegabytes(Values.whole(text, 0, Capacity.MAX_AMOUNT))),
            new Entry(
                    null,
                    "from-lease",
                    "ID",
                    "Start from the disks that a finished lease of yours has left.",
                    (lease, text) -> lease.fromLease((int) Values.whole(text, 1, Integer.MAX_VALUE))),
            new Entry(
                    null,
                    "ssh-key",
                    "FILE",
                    "Public keys that may log in to all the VMs.",
                    (lease, text) -> lease.sshKeys(SshKeys.read(Values.path(text)))),
            new Entry(
                    null,
                    "ssh-key-each",
                    "FILE",
                    "A public key for each VM, a line each. --numnodes defaults to their number.",
                    (lease, text) -> lease.sshKeysEach(SshKeys.read(Values.path(text)))));

    private LeaseFlags() {}

    static Flags addTo(Flags flags) {
        for (Entry flag : ALL) {
            if (flag.placeholder == null) {
                flags.toggle(flag.letter, flag.name, flag.help);
            } else {
                flags.value(flag.letter, flag.name, flag.placeholder, flag.help);
            }
        }
        return flags;
    }

    static Optional<String> firstGiven(CommandLine line) {
        return ALL.stream().map(Entry::name).filter(line::hasOption).findFirst();
    }

    /** Local times are in the zone. */
    static LeaseSpec read(CommandLine line, ZoneId zone) {
        if (line.hasOption("preemptible") && line.hasOption("non-preemptible")) {
            throw new InputException("give --preemptible or --non-preemptible, not both");
        }
        LeaseSpec.Builder lease = LeaseSpec.builder().zone(zone);
        for (Entry flag : ALL) {
            if (line.hasOption(flag.name)) {
                Flags.read(line, flag.name, "", text -> flag.setter.apply(lease, text));
            }
        }
        Flags.require(line, "duration");
        return lease.build();
    }

    private static Map<String, Long> resources(String text) {
        Map<String, Long> amounts = Values.amounts(text);
        if (amounts.containsKey(Capacity.CPU) || amounts.containsKey(Capacity.MEMORY)) {
            throw new IllegalArgumentException("CPU and memory are given with --cpu and --mem");
        }
        return amounts;
    }
}
