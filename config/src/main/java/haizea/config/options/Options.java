package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;
import haizea.core.accounting.probes.ProbeKind;
import haizea.core.lease.Capacity;
import haizea.core.policy.Admission;
import haizea.core.policy.Preemption;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.formats.log.LogLevel;
import haizea.formats.text.Times;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Haizea's main options. Each is declared once; parsing, defaults, the data file and the manual follow from that. */
public final class Options {
    private static final Section GENERAL = new Section("general");
    private static final Section SCHEDULING = new Section("scheduling");
    private static final Section SIMULATION = new Section("simulation");
    private static final Section TRACE = new Section("tracefile");
    private static final Section ACCOUNTING = new Section("accounting");

    public enum Order {
        FCFS,
        FAIR_SHARE,
        RESPONSIVE
    }

    public enum Mode {
        SIMULATED,
        LIBVIRT,
        OPENNEBULA
    }

    public enum Backfilling {
        OFF,
        AGGRESSIVE,
        INTERMEDIATE,
        CONSERVATIVE
    }

    public enum StopWhen {
        ALL_LEASES_DONE,
        BESTEFFORT_SUBMITTED,
        BESTEFFORT_DONE,
        EXACT
    }

    public enum Pricing {
        FREE,
        CONSTANT,
        RANDOM,
        MAXIMUM,
        ADAPTIVE
    }

    public enum AddOverhead {
        NONE,
        BESTEFFORT,
        ALL
    }

    public static final Option<Mode> MODE =
            GENERAL.declare("mode", Choices.of(Mode.values()).one(), "simulated", "What runs the VMs.");
    public static final Option<LogLevel> LOGLEVEL =
            GENERAL.declare("loglevel", Choices.of(LogLevel.values()).one(), "info", "How much is logged.");
    public static final Option<Path> LOGFILE = GENERAL.declare(
            "logfile",
            Type.PATH,
            "~/.haizea/haizea.log",
            "The daemon's log. With `--fg`, and in a replay, the log is standard error.");
    public static final Option<Boolean> TRANSFER_IMAGES = GENERAL.declare(
            "lease-preparation",
            new Choices<Boolean>()
                    .add("unmanaged", false)
                    .add("imagetransfer", true)
                    .one(),
            "unmanaged",
            "Whether disk images are simply there, or are sent from a repository.");
    public static final Option<Boolean> EXIT_ON_FAILURE = GENERAL.declare(
            "lease-failure-handling",
            new Choices<Boolean>()
                    .add("cancel", false)
                    .add("exit", true)
                    .add("exit-raise", true)
                    .one(),
            "cancel",
            "Whether the server goes on or exits when a lease's real VMs have failed for good.");
    public static final Option<Path> PERSISTENCE_FILE = GENERAL.declare(
            "persistence-file",
            Type.PATH,
            "~/.haizea/leases.dat",
            "The server's store is the folder of this name with `.d` added; `none` keeps leases in memory only.");
    public static final Option<List<Path>> PLUGIN_PATH = GENERAL.declare(
            "plugin-path",
            Type.PATHS,
            "~/.haizea/plugins",
            "Jars, or folders of jars, with [classes of your own](extending.md).");

    public static final Option<Pluggable<PlacementOptions.Mapper>> MAPPER = SCHEDULING.declare(
            "mapper",
            Choices.of(PlacementOptions.Mapper.values())
                    .alias("GreedyMapper", "greedy")
                    .alias("DeadlineMapper", "deadline")
                    .oneOrClass(),
            "greedy",
            "The first two mean the same here. The others map waiting best-effort leases of one VM as a batch.");
    public static final Option<Pluggable<Admission>> POLICY_ADMISSION = SCHEDULING.declare(
            "policy-admission",
            new Choices<Admission>()
                    .add("accept-all", Admission.ACCEPT_ALL)
                    .add("no-ARs", Admission.NO_RESERVATIONS)
                    .alias("AcceptAllPolicy", "accept-all")
                    .alias("NoARsPolicy", "no-ARs")
                    .oneOrClass(),
            "accept-all",
            "Which requests are considered.");
    public static final Option<Pluggable<Preemption>> POLICY_PREEMPTION = SCHEDULING.declare(
            "policy-preemption",
            new Choices<Preemption>()
                    .add("no-preemption", Preemption.NONE)
                    .add("ar-preempts-everything", Preemption.RESERVATIONS_PREEMPT)
                    .add("ar-preempts-be", Preemption.RESERVATIONS_PREEMPT)
                    .alias("NoPreemptionPolicy", "no-preemption")
                    .alias("ARPreemptsEverythingPolicy", "ar-preempts-be")
                    .alias("ARPreemptsBEPolicy", "ar-preempts-be")
                    .add("deadline", Preemption.DEADLINE)
                    .alias("DeadlinePolicy", "deadline")
                    .oneOrClass(),
            "no-preemption",
            "Who gives way to whom.");
    public static final Option<Pluggable<PlacementOptions.HostPolicy>> POLICY_HOST_SELECTION = SCHEDULING.declare(
            "policy-host-selection",
            Choices.of(PlacementOptions.HostPolicy.values())
                    .alias("GreedyPolicy", "greedy")
                    .alias("NoPolicy", "no-policy")
                    .oneOrClass(),
            "greedy",
            "Which of the hosts with room are taken.");
    public static final Option<Pluggable<Pricing>> POLICY_PRICING = SCHEDULING.declare(
            "policy-pricing",
            Choices.of(Pricing.values())
                    .alias("FreePolicy", "free")
                    .alias("ConstantRatePricePolicy", "constant")
                    .alias("RandomRatePricePolicy", "random")
                    .alias("MaximumPricePolicy", "maximum")
                    .alias("AdaptiveRatePricePolicy", "adaptive")
                    .oneOrClass(),
            "free",
            "What leases cost.");
    public static final Option<Backfilling> BACKFILLING = SCHEDULING.declare(
            "backfilling",
            Choices.of(Backfilling.values()).one(),
            "aggressive",
            "How many queued leases hold a reservation: none, one, some or all.");
    public static final Option<Long> BACKFILLING_RESERVATIONS = SCHEDULING.declare(
            "backfilling-reservations",
            Type.whole(0, Integer.MAX_VALUE),
            null,
            "The number for `intermediate` backfilling.");
    public static final Option<Pluggable<Order>> QUEUE_ORDER = SCHEDULING.declare(
            "queue-order",
            Choices.of(Order.values()).oneOrClass(),
            "fcfs",
            "The order in which queued leases are served.");
    public static final Option<Long> TRIAL_RUN = SCHEDULING.declare(
            "trial-run",
            Type.SECONDS,
            "300",
            "Under `responsive`, the seconds that a newcomer may run at once; 0 for none.");
    public static final Option<Long> LEAST_RUN = SCHEDULING.declare(
            "least-run", Type.SECONDS, "300", "The seconds that a lease runs before it is suspended for a trial run.");
    public static final Option<Long> FAIR_SHARE_HALF_LIFE = SCHEDULING.declare(
            "fair-share-half-life",
            Type.SECONDS,
            "7:00:00:00",
            "The time in which half of a user's past use is forgotten.");
    public static final Option<SchedulerSettings.DeadlinePlanning> DEADLINE_PLANNING = SCHEDULING.declare(
            "deadline-planning",
            Choices.of(SchedulerSettings.DeadlinePlanning.values()).one(),
            "backfill",
            "For a deadline lease that does not fit: reject it, reorder leases, or also split them.");
    public static final Option<SchedulerSettings.Suspension> SUSPENSION = SCHEDULING.declare(
            "suspension",
            Choices.of(SchedulerSettings.Suspension.values()).one(),
            "all",
            "Which preemptible leases may be suspended; `serial-only` means those of one VM.");
    public static final Option<Double> SUSPEND_RATE =
            SCHEDULING.declare("suspend-rate", Type.RATE, "32", "MB/s at which a VM's memory is saved.");
    public static final Option<Double> RESUME_RATE =
            SCHEDULING.declare("resume-rate", Type.RATE, "32", "MB/s at which it is read back.");
    public static final Option<Boolean> GLOBAL_EXCLUSION = SCHEDULING.declare(
            "suspendresume-exclusion",
            new Choices<Boolean>().add("local", false).add("global", true).one(),
            "local",
            "Whether a lease's VMs take turns at each host's disk, or all at one.");
    public static final Option<Double> THRESHOLD_FACTOR = SCHEDULING.declare(
            "scheduling-threshold-factor",
            Type.decimal(0, 1e6),
            "1",
            "A lease starts in too short a gap only if that lasts its overheads times 1 + this.");
    public static final Option<Long> FORCE_THRESHOLD = SCHEDULING.declare(
            "force-scheduling-threshold", Type.SECONDS, null, "The shortest such gap, whatever the overheads.");
    public static final Option<Long> OVERRIDE_SUSPEND_TIME = SCHEDULING.declare(
            "override-suspend-time", Type.SECONDS, null, "The time to suspend one VM, whatever its memory.");
    public static final Option<Long> OVERRIDE_RESUME_TIME = SCHEDULING.declare(
            "override-resume-time", Type.SECONDS, null, "The time to resume one VM, whatever its memory.");
    public static final Option<SchedulerSettings.Migration> MIGRATION = SCHEDULING.declare(
            "migration",
            Choices.of(SchedulerSettings.Migration.values())
                    .alias("true", "yes")
                    .alias("false", "no")
                    .one(),
            "no",
            "Whether VMs may change host; `yes-notransfer` makes that free. The modules that move VMs default to `yes`.");
    public static final Option<Long> SHUTDOWN_TIME = SCHEDULING.declare(
            "shutdown-time",
            Type.SECONDS,
            "0",
            "How long hosts are held after a lease's end. On real hosts the default is 30, and VMs are then destroyed.");
    public static final Option<Long> ENACTMENT_OVERHEAD =
            SCHEDULING.declare("enactment-overhead", Type.SECONDS, "0", "The time to send one VM one command.");
    public static final Option<Long> WAKEUP_INTERVAL = SCHEDULING.declare(
            "wakeup-interval", Type.SECONDS, "60", "Haizea's polling period. This scheduler wakes at each event.");
    public static final Option<Long> NON_SCHEDULABLE_INTERVAL = SCHEDULING.declare(
            "non-schedulable-interval", Type.SECONDS, "10", "Haizea's time to decide in. This scheduler needs none.");

    public static final Option<Boolean> REAL_CLOCK = SIMULATION.declare(
            "clock",
            new Choices<Boolean>().add("real", true).add("simulated", false).one(),
            "real",
            "`real` runs the server; `simulated` replays a trace as fast as it can.");
    public static final Option<LocalDateTime> STARTTIME = SIMULATION.declare(
            "starttime",
            Type.DATE_TIME,
            "2006-11-25 13:00:00",
            "The date that the log gives to the start of a replay.");
    public static final Option<SiteSource> RESOURCES = SIMULATION.declare(
            "resources",
            new Type<>("hosts", SiteSource::parse),
            "in-tracefile",
            "The hosts: `in-tracefile`, `file:site.xml`, or such as `4 CPU:100 Memory:1024`.");
    public static final Option<Double> BANDWIDTH = SIMULATION.declare(
            "imagetransfer-bandwidth", Type.RATE, "100", "Mbit/s from the image repository, and between hosts.");
    public static final Option<StopWhen> STOP_WHEN = SIMULATION.declare(
            "stop-when", Choices.of(StopWhen.values()).one(), "all-leases-done", "When a replay ends.");
    public static final Option<Long> STOP_WHEN_TIME = SIMULATION.declare(
            "stop-when-time", Type.SECONDS, null, "For `exact`: the time from the start, as `DD:HH:MM:SS`.");
    public static final Option<Long> STATUS_INTERVAL = SIMULATION.declare(
            "status-message-interval",
            Type.whole(0, Integer.MAX_VALUE),
            null,
            "Minutes between status summaries in the log.");
    public static final Option<Long> FAILURE_SEED = SIMULATION.declare(
            "failure-seed",
            Type.whole(Long.MIN_VALUE, Long.MAX_VALUE),
            "0",
            "For the failures of hosts that have a `failure-rate`.");
    public static final Option<Long> REPAIR_TIME = SIMULATION.declare(
            "repair-time", Type.whole(1, Times.MAX_SECONDS), "600", "Seconds until a failed host is back.");
    public static final Option<Boolean> SANITY_CHECK = SIMULATION.declare(
            "sanity-check",
            Type.BOOLEAN,
            "no",
            "Check capacity and promises again, apart from the scheduler, as the replay goes.");

    public static final Option<Path> TRACEFILE = TRACE.declare(
            "tracefile",
            Type.PATH,
            null,
            "The workload: LWF, or SWF if its name ends in `.swf`. Either may have `.gz` added.");
    public static final Option<Path> INJECTIONFILE = TRACE.declare(
            "injectionfile", Type.PATH, null, "A second workload to merge in. Its ids get 1,000,000 added.");
    public static final Option<Path> ANNOTATIONFILE = TRACE.declare(
            "annotationfile", Type.PATH, null, "Changes to the leases' starts, deadlines, software and extras.");
    public static final Option<AddOverhead> ADD_OVERHEAD = TRACE.declare(
            "add-overhead",
            Choices.of(AddOverhead.values()).one(),
            "none",
            "Which leases the next two options lengthen.");
    public static final Option<Double> RUNTIME_SLOWDOWN = TRACE.declare(
            "runtime-slowdown-overhead", Type.decimal(0, 10_000), "0", "Percent by which running in a VM is slower.");
    public static final Option<Long> BOOT_OVERHEAD =
            TRACE.declare("bootshutdown-overhead", Type.SECONDS, "0", "Time added for booting and shutting down.");
    public static final Option<Long> OVERRIDE_MEMORY = TRACE.declare(
            "override-memory",
            Type.whole(-1, Capacity.MAX_AMOUNT),
            "-1",
            "MB for every VM, whatever the trace says; -1 is off.");
    public static final Option<Double> OFFERED_LOAD = TRACE.declare(
            "offered-load",
            Type.LOAD,
            null,
            "Stretches or squeezes the arrivals until the leases' work is this share of the site's CPU.");
    public static final Option<Long> ARRIVAL_JITTER = TRACE.declare(
            "arrival-jitter", Type.SECONDS, "0", "Each lease arrives later by a random time of up to this.");
    public static final Option<Long> ARRIVAL_SEED =
            TRACE.declare("arrival-seed", Type.whole(Long.MIN_VALUE, Long.MAX_VALUE), "0", "For `arrival-jitter`.");

    public static final Option<Path> DATAFILE = ACCOUNTING.declare(
            "datafile", Type.PATH, null, "Where the results are saved. Without it there is only the summary.");
    public static final Option<List<Pluggable<ProbeKind>>> PROBES = ACCOUNTING.declare(
            "probes",
            Choices.of(ProbeKind.values())
                    .alias("LeaseProbe", "lease")
                    .alias("LeaseExtrasProbe", "lease-extras")
                    .alias("ARProbe", "ar")
                    .alias("IMProbe", "immediate")
                    .alias("BEProbe", "best-effort")
                    .alias("CPUUtilizationProbe", "cpu-utilization")
                    .alias("utilization", "cpu-utilization")
                    .alias("DeadlineProbe", "deadline")
                    .alias("DiskUsageProbe", "disk-usage")
                    .alias("PriceProbe", "price")
                    .severalOrClasses(),
            "lease ar immediate best-effort cpu-utilization",
            "What the data file records.");
    public static final Option<Map<String, String>> ATTRIBUTES = ACCOUNTING.declare(
            "attributes",
            Type.PAIRS,
            null,
            "Labels for this run, which become the first columns of its CSV. `\\,` is a comma in one.");

    private Options() {}

    public static List<Option<?>> all() {
        List<Option<?>> all = new ArrayList<>();
        for (Section section : List.of(
                GENERAL,
                SCHEDULING,
                PlacementOptions.SECTION,
                SIMULATION,
                TRACE,
                ImageOptions.SECTION,
                PricingOptions.SECTION,
                ACCOUNTING,
                EnactmentOptions.SECTION,
                LibvirtOptions.SECTION,
                OpenNebulaOptions.SECTION,
                ServerOptions.SECTION,
                LimitOptions.SECTION,
                EventOptions.SECTION)) {
            all.addAll(section.options());
        }
        return all;
    }
}
