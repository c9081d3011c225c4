package haizea.opennebula;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.log.LogLevel;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells owners about their leases in their VMs' templates, and puts leased VMs that wait on hold. */
final class WriteBack {
    static final String PREFIX = "HAIZEA_";
    private static final String LEASE_ID = PREFIX + "LEASE_ID";

    private static final int MERGE = 1;
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** A round ends after this, so that the next has fresher news. */
    private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(5);

    private record Change(int vm, Map<String, String> notes, boolean holds) {}

    private final Oned oned;
    private final SchedulerPort port;
    private final ZoneId zone;

    /** When a VM last refused, as a locked one does. */
    private final Map<Integer, Long> refusedAt = new ConcurrentHashMap<>();

    private Thread writer = new Thread();

    WriteBack(Oned oned, SchedulerPort port, ZoneId zone) {
        this.oned = oned;
        this.port = port;
        this.zone = zone;
    }

    /** The highest lease id in the notes. Owners can edit them, so one that would use up the ids is ignored. */
    static int lastLease(Collection<OneVm> vms) {
        return vms.stream()
                .map(vm -> vm.notes().getOrDefault(LEASE_ID, ""))
                .filter(id -> id.matches("\\d{1,8}"))
                .mapToInt(Integer::parseInt)
                .max()
                .orElse(0);
    }

    /** Writes on a thread of its own, so that no survey waits for it. Tells whether there was nothing to write. */
    boolean update(Collection<OneVm> vms, Intake.Round round) {
        if (writer.isAlive()) {
            return false;
        }
        refusedAt.values().removeIf(time -> System.nanoTime() - time > PAUSE_NANOS);
        List<Change> changes = new ArrayList<>();
        for (OneVm vm : vms) {
            Lease lease = round.leases().get(vm.id());
            Applicants.Obstacle obstacle = round.obstacles().get(vm.id());
            Map<String, String> notes = lease != null
                    ? about(lease, round.hints().getOrDefault(vm.id(), ""))
                    : obstacle != null ? notes("", obstacle.state(), "", obstacle.reason()) : new TreeMap<>();
            notes.entrySet().removeIf(note -> note.getValue().equals(vm.notes().getOrDefault(note.getKey(), "")));
            // The built-in scheduler leaves a held VM alone, and a held VM can be deployed.
            boolean isAwaited = lease != null
                    ? lease.stage() != Stage.FINISHED
                    : obstacle != null && obstacle.state().equals(Applicants.WAITING);
            boolean holds =
                    vm.state() == OneVm.PENDING && isAwaited && !vm.attributes().isEmpty();
            if ((holds || !notes.isEmpty()) && !refusedAt.containsKey(vm.id())) {
                changes.add(new Change(vm.id(), notes, holds));
            }
        }
        if (!changes.isEmpty()) {
            writer = new Thread(() -> write(changes), "OpenNebula notes");
            writer.setDaemon(true);
            writer.start();
        }
        return changes.isEmpty();
    }

    private Map<String, String> about(Lease lease, String hint) {
        LongFunction<String> time = instant -> instant == NEVER ? "" : WallClockTimes.withOffset(instant, zone);
        long start = lease.plan().isEmpty()
                ? lease.progress().firstStart()
                : lease.slot().runStart();
        return notes(
                Integer.toString(lease.id()),
                lease.state().label(),
                time.apply(start),
                Stream.of(lease.explanation(time), hint)
                        .filter(text -> !text.isEmpty())
                        .collect(Collectors.joining("; ")));
    }

    /** A reason may quote the owner's text, which must not end the value that it is put in. */
    private static Map<String, String> notes(String lease, String state, String start, String reason) {
        return new TreeMap<>(Map.of(
                LEASE_ID,
                lease,
                PREFIX + "STATE",
                state,
                PREFIX + "START",
                start,
                PREFIX + "REASON",
                Words.oneLine(reason)
                        .replace('"', '\'')
                        .replace('\\', '/')
                        .replace("]]>", "]] >")
                        .strip()));
    }

    private void write(List<Change> changes) {
        long began = System.nanoTime();
        for (Change change : changes) {
            try {
                if (System.nanoTime() - began > ROUND_NANOS) {
                    return;
                }
                write(change);
            } catch (Oned.Refused e) {
                refusedAt.put(change.vm, System.nanoTime());
                port.log(
                        LogLevel.DEBUG,
                        "OpenNebula's VM " + change.vm + " cannot be told of its lease: " + e.getMessage());
            } catch (IOException e) {
                // The surveys report an outage, and the next one that works leads here again.
                return;
            }
        }
    }

    private void write(Change change) throws IOException {
        if (change.holds) {
            try {
                oned.call("vm.action", "hold", change.vm);
            } catch (Oned.Refused e) {
                port.log(LogLevel.DEBUG, "OpenNebula's VM " + change.vm + " was not put on hold: " + e.getMessage());
            }
        }
        if (!change.notes.isEmpty()) {
            oned.call(
                    "vm.update",
                    change.vm,
                    change.notes.entrySet().stream()
                            .map(note -> note.getKey() + "=\"" + note.getValue() + "\"")
                            .collect(Collectors.joining("\n")),
                    MERGE);
        }
    }
}
