package haizea.config.options;

import haizea.config.log.LogLevel;
import haizea.core.accounting.ProbeKind;
import haizea.core.lease.Capacity;
import haizea.core.lease.Nodes;
import haizea.core.policy.Admission;
import haizea.core.policy.HostSelection;
import haizea.core.policy.Preemption;
import haizea.core.scheduling.SchedulerSettings;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every option, declared once. Parsing, the defaults, the data file and the manual all follow from this. */
public final class Options {
    private static final List<Option<?>> ALL = new ArrayList<>();
    private static final String GENERAL = "general";
    private static final String SCHEDULING = "scheduling";
    private static final String SIMULATION = "simulation";
    private static final String TRACE = "tracefile";
    private static final String ACCOUNTING = "accounting";
    private static final String SERVER = "server";

    /** Haizea's sections and options for features that this version lacks. */
    static final Set<String> NOT_BUILT = Set.of(
            "deploy-imagetransfer",
            "pricing",
            "opennebula",
            "multi",
            "annotationfile",
            "deadline-planning",
            "queue-order");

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

    public enum AddOverhead {
        NONE,
        BESTEFFORT,
        ALL
    }

    public static final Option<String> MODE = declare(
            GENERAL,
            "mode",
            Choices.words("simulated").notBuilt("opennebula", "libvirt").one(),
            "simulated",
            "What runs the VMs.");
    public static final Option<LogLevel> LOGLEVEL =
            declare(GENERAL, "loglevel", Choices.of(LogLevel.values()).one(), "info", "How much is logged.");
    public static final Option<Path> LOGFILE = declare(
            GENERAL,
            "logfile",
            Type.PATH,
            "~/.haizea/haizea.log",
            "The daemon's log. With `--fg`, and in a replay, the log is standard error.");
    public static final Option<String> LEASE_PREPARATION = declare(
            GENERAL,
            "lease-preparation",
            Choices.words("unmanaged").notBuilt("imagetransfer").one(),
            "unmanaged",
            "How disk images reach hosts.");
    public static final Option<String> LEASE_FAILURE_HANDLING = declare(
            GENERAL,
            "lease-failure-handling",
            Choices.words("cancel", "exit", "exit-raise").one(),
            "cancel",
            "What a failure of a VM leads to. Simulated VMs never fail.");
    public static final Option<Path> PERSISTENCE_FILE = declare(
            GENERAL,
            "persistence-file",
            Type.PATH,
            "~/.haizea/leases.dat",
            "The server's store is the folder of this name with `.d` added; `none` keeps leases in memory only.");

    public static final Option<String> MAPPER = declare(
            SCHEDULING,
            "mapper",
            Choices.words("greedy")
                    .alias("GreedyMapper", "greedy")
                    .notBuilt("deadline", "DeadlineMapper", "batch-genetic")
                    .one(),
            "greedy",
            "How VMs are mapped to hosts.");
    public static final Option<Admission> POLICY_ADMISSION = declare(
            SCHEDULING,
            "policy-admission",
            new Choices<Admission>()
                    .add("accept-all", Admission.ACCEPT_ALL)
                    .add("no-ARs", Admission.NO_RESERVATIONS)
                    .alias("AcceptAllPolicy", "accept-all")
                    .alias("NoARsPolicy", "no-ARs")
                    .one(),
            "accept-all",
            "Which requests are considered.");
    public static final Option<Preemption> POLICY_PREEMPTION = declare(
            SCHEDULING,
            "policy-preemption",
            new Choices<Preemption>()
                    .add("no-preemption", Preemption.NONE)
                    .add("ar-preempts-everything", Preemption.RESERVATIONS_PREEMPT)
                    .add("ar-preempts-be", Preemption.RESERVATIONS_PREEMPT)
                    .alias("NoPreemptionPolicy", "no-preemption")
                    .alias("ARPreemptsEverythingPolicy", "ar-preempts-be")
                    .alias("ARPreemptsBEPolicy", "ar-preempts-be")
                    .notBuilt("deadline", "DeadlinePolicy")
                    .one(),
            "no-preemption",
            "Who gives way to whom.");
    public static final Option<HostSelection> POLICY_HOST_SELECTION = declare(
            SCHEDULING,
            "policy-host-selection",
            new Choices<HostSelection>()
                    .add("greedy", HostSelection.GREEDY)
                    .add("no-policy", HostSelection.IN_ORDER)
                    .alias("GreedyPolicy", "greedy")
                    .alias("NoPolicy", "no-policy")
                    .notBuilt("genetic", "threshold", "hill-climbing")
                    .one(),
            "greedy",
            "Which of the hosts with room are taken.");
    public static final Option<String> POLICY_PRICING = declare(
            SCHEDULING,
            "policy-pricing",
            Choices.words("free")
                    .alias("FreePolicy", "free")
                    .notBuilt("constant", "random", "maximum", "adaptive")
                    .one(),
            "free",
            "What leases cost.");
    public static final Option<Backfilling> BACKFILLING = declare(
            SCHEDULING,
            "backfilling",
            Choices.of(Backfilling.values()).one(),
            "aggressive",
            "How many queued leases hold a reservation: none, one, some or all.");
    public static final Option<Long> BACKFILLING_RESERVATIONS = declare(
            SCHEDULING,
            "backfilling-reservations",
            Type.whole(0, Integer.MAX_VALUE),
            null,
            "The number for `intermediate` backfilling.");
    public static final Option<SchedulerSettings.Suspension> SUSPENSION = declare(
            SCHEDULING,
            "suspension",
            Choices.of(SchedulerSettings.Suspension.values()).one(),
            "all",
            "Which preemptible leases may be suspended; `serial-only` means those of one VM.");
    public static final Option<Double> SUSPEND_RATE =
            declare(SCHEDULING, "suspend-rate", Type.RATE, "32", "MB/s at which a VM's memory is saved.");
    public static final Option<Double> RESUME_RATE =
            declare(SCHEDULING, "resume-rate", Type.RATE, "32", "MB/s at which it is read back.");
    public static final Option<Boolean> GLOBAL_EXCLUSION = declare(
            SCHEDULING,
            "suspendresume-exclusion",
            new Choices<Boolean>().add("local", false).add("global", true).one(),
            "local",
            "Whether a lease's VMs take turns at each host's disk, or all at one.");
    public static final Option<Double> THRESHOLD_FACTOR = declare(
            SCHEDULING,
            "scheduling-threshold-factor",
            Type.decimal(0, 1e6),
            "1",
            "A lease starts in too short a gap only if that lasts its overheads times 1 + this.");
    public static final Option<Long> FORCE_THRESHOLD = declare(
            SCHEDULING,
            "force-scheduling-threshold",
            Type.SECONDS,
            null,
            "The shortest such gap, whatever the overheads.");
    public static final Option<Long> OVERRIDE_SUSPEND_TIME = declare(
            SCHEDULING,
            "override-suspend-time",
            Type.SECONDS,
            null,
            "The time to suspend one VM, whatever its memory.");
    public static final Option<Long> OVERRIDE_RESUME_TIME = declare(
            SCHEDULING, "override-resume-time", Type.SECONDS, null, "The time to resume one VM, whatever its memory.");
    public static final Option<SchedulerSettings.Migration> MIGRATION = declare(
            SCHEDULING,
            "migration",
            Choices.of(SchedulerSettings.Migration.values())
                    .alias("true", "yes")
                    .alias("false", "no")
                    .one(),
            "no",
            "Whether a suspended VM may resume elsewhere; `yes-notransfer` makes that free.");
    public static final Option<Long> SHUTDOWN_TIME =
            declare(SCHEDULING, "shutdown-time", Type.SECONDS, "0", "How long hosts are held after a lease's end.");
    public static final Option<Long> ENACTMENT_OVERHEAD =
            declare(SCHEDULING, "enactment-overhead", Type.SECONDS, "0", "The time to send one VM one command.");
    public static final Option<Long> WAKEUP_INTERVAL = declare(
            SCHEDULING,
            "wakeup-interval",
            Type.SECONDS,
            "60",
            "Haizea's polling period. This scheduler wakes at each event.");
    public static final Option<Long> NON_SCHEDULABLE_INTERVAL = declare(
            SCHEDULING,
            "non-schedulable-interval",
            Type.SECONDS,
            "10",
            "On real hosts, the least time from a decision to a start.");

    public static final Option<Boolean> REAL_CLOCK = declare(
            SIMULATION,
            "clock",
            new Choices<Boolean>().add("real", true).add("simulated", false).one(),
            "real",
            "`real` runs the server; `simulated` replays a trace as fast as it can.");
    public static final Option<LocalDateTime> STARTTIME = declare(
            SIMULATION,
            "starttime",
            Type.DATE_TIME,
            "2006-11-25 13:00:00",
            "The date that the log gives to the start of a replay.");
    public static final Option<SiteSource> RESOURCES = declare(
            SIMULATION,
            "resources",
            new Type<>("hosts", SiteSource::parse),
            "in-tracefile",
            "The hosts: `in-tracefile`, `file:site.xml`, or such as `4 CPU:100 Memory:1024`.");
    public static final Option<Double> BANDWIDTH =
            declare(SIMULATION, "imagetransfer-bandwidth", Type.RATE, "100", "Mbit/s between hosts.");
    public static final Option<StopWhen> STOP_WHEN = declare(
            SIMULATION, "stop-when", Choices.of(StopWhen.values()).one(), "all-leases-done", "When a replay ends.");
    public static final Option<Long> STOP_WHEN_TIME = declare(
            SIMULATION,
            "stop-when-time",
            Type.SECONDS,
            null,
            "For `exact`: the time from the start, as `DD:HH:MM:SS`.");
    public static final Option<Long> STATUS_INTERVAL = declare(
            SIMULATION,
            "status-message-interval",
            Type.whole(0, Integer.MAX_VALUE),
            null,
            "Minutes between status summaries in the log.");
    public static final Option<Boolean> SANITY_CHECK = declare(
            SIMULATION,
            "sanity-check",
            Type.BOOLEAN,
            "no",
            "Check capacity and promises again, apart from the scheduler, as the replay goes.");

    public static final Option<Path> TRACEFILE = declare(
            TRACE,
            "tracefile",
            Type.PATH,
            null,
            "The workload: LWF, or SWF if its name ends in `.swf`. Either may have `.gz` added.");
    public static final Option<Path> INJECTIONFILE = declare(
            TRACE, "injectionfile", Type.PATH, null, "A second workload to merge in. Its ids get 1,000,000 added.");
    public static final Option<AddOverhead> ADD_OVERHEAD = declare(
            TRACE,
            "add-overhead",
            Choices.of(AddOverhead.values()).one(),
            "none",
            "Which leases the next two options lengthen.");
    public static final Option<Double> RUNTIME_SLOWDOWN = declare(
            TRACE,
            "runtime-slowdown-overhead",
            Type.decimal(0, 10_000),
            "0",
            "Percent by which running in a VM is slower.");
    public static final Option<Long> BOOT_OVERHEAD =
            declare(TRACE, "bootshutdown-overhead", Type.SECONDS, "0", "Time added for booting and shutting down.");
    public static final Option<Long> OVERRIDE_MEMORY = declare(
            TRACE,
            "override-memory",
            Type.whole(-1, Capacity.MAX_AMOUNT),
            "-1",
            "MB for every VM, whatever the trace says; -1 is off.");

    public static final Option<Path> DATAFILE = declare(
            ACCOUNTING,
            "datafile",
            Type.PATH,
            null,
            "Where the results are saved. Without it there is only the summary.");
    public static final Option<List<ProbeKind>> PROBES = declare(
            ACCOUNTING,
            "probes",
            Choices.of(ProbeKind.values())
                    .alias("LeaseProbe", "lease")
                    .alias("LeaseExtrasProbe", "lease-extras")
                    .alias("ARProbe", "ar")
                    .alias("IMProbe", "immediate")
                    .alias("BEProbe", "best-effort")
                    .alias("CPUUtilizationProbe", "cpu-utilization")
                    .alias("utilization", "cpu-utilization")
                    .notBuilt("deadline", "disk-usage", "price")
                    .several(),
            "lease ar immediate best-effort cpu-utilization",
            "What the data file records.");
    public static final Option<Map<String, String>> ATTRIBUTES = declare(
            ACCOUNTING,
            "attributes",
            Type.PAIRS,
            null,
            "Labels for this run, which become the first columns of its CSV.");

    public static final Option<String> BIND = declare(
            SERVER, "bind", Type.TEXT, "127.0.0.1", "The address to listen on. Any but loopback needs TLS and tokens.");
    public static final Option<Long> SERVER_PORT =
            declare(SERVER, "port", Type.whole(0, 65_535), "42493", "The port to listen on; 0 takes any free one.");
    public static final Option<Path> TLS_CERTIFICATE =
            declare(SERVER, "tls-certificate", Type.PATH, null, "The certificate chain, as PEM.");
    public static final Option<Path> TLS_KEY =
            declare(SERVER, "tls-key", Type.PATH, null, "Its private key, as unencrypted PKCS#8 PEM.");
    public static final Option<String> HOST_NAMES = declare(
            SERVER,
            "host-names",
            Type.TEXT,
            null,
            "Names that clients may call the server by, besides `localhost` and the certificate's.");
    public static final Option<Path> TOKEN_FILE = declare(
            SERVER,
            "token-file",
            Type.PATH,
            "~/.haizea/tokens",
            "The hashed tokens. Once it exists, every request needs one.");
    public static final Option<Path> PID_FILE =
            declare(SERVER, "pid-file", Type.PATH, "~/.haizea/haizea.pid", "Where the daemon writes its process id.");
    public static final Option<Long> MAX_CONNECTIONS = declare(
            SERVER,
            "max-connections",
            Type.whole(1, 100_000),
            "512",
            "Open connections, and so also requests in progress.");
    public static final Option<Long> MAX_LEASES =
            declare(SERVER, "max-leases", Type.whole(1, 100_000_000), "500000", "Unfinished leases.");
    public static final Option<Long> MAX_VMS =
            declare(SERVER, "max-vms-per-lease", Type.whole(1, Nodes.MAX_COUNT), "10000", "VMs in one lease.");
    public static final Option<Long> REQUEST_TIMEOUT = declare(
            SERVER,
            "request-timeout",
            Type.whole(1, 3600),
            "30",
            "Seconds for a client to send a whole request, or to take the next part of an answer.");
    public static final Option<Long> JOURNAL_SIZE = declare(
            SERVER,
            "journal-size",
            Type.whole(1, 1_000_000),
            "8192",
            "KB of journal after which a checkpoint is written.");

    private Options() {}

    public static List<Option<?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    private static <T> Option<T> declare(
            String section, String name, Type<T> type, @Nullable String byDefault, String help) {
        Option<T> option = new Option<>(section, name, type, byDefault, help);
        ALL.add(option);
        return option;
    }
}
