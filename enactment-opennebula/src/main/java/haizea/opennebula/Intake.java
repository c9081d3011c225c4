package haizea.opennebula;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Stage;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.log.LogLevel;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordType;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Makes leases of waiting VMs. Which lease a VM got is stored with that lease, so it gets no second one, unless its
 * owner changes what it asks for after the first has finished.
 */
final class Intake {
    /** By VM. */
    static final RecordType<Integer, Grant> GRANTS = RecordType.byId("opennebula-vm", Grant.class);

    private static final int MOST_AT_ONCE = 1000;
    private static final int MOST_CHECKS = 100;

    private final SchedulerPort port;
    private final Pools pools;
    private final Applicants applicants;

    private final Set<Integer> submitting = ConcurrentHashMap.newKeySet();
    private final Map<Integer, Lease> finished = new HashMap<>();
    private final Map<Integer, Applicants.Obstacle> logged = new HashMap<>();

    Intake(SchedulerPort port, Pools pools, Configuration config, ZoneId zone) {
        this.port = port;
        this.pools = pools;

        applicants = new Applicants(config, zone);
    }

    /** Returns what each VM's owner should be told, and whether any VM is on its way to a lease. */
    Round take(SortedMap<Integer, OneVm> vms, Collection<OneHost> hosts, Set<String> leased) throws IOException {
        // Read in this order, a VM whose lease is stored meanwhile is in one of the two.
        Set<Integer> underWay = Set.copyOf(submitting);
        Map<Integer, Grant> grants = port.records().all(GRANTS);
        List<OneVm> applying = new ArrayList<>();
        Map<Integer, Lease> leases = new HashMap<>();
        Map<Integer, String> hints = new HashMap<>();
        for (OneVm vm : vms.values()) {
            Grant grant = grants.get(vm.id());
            Lease lease = grant == null ? null : lease(grant.lease);
            boolean isEdited = lease != null && !Grant.of(lease.id(), vm).equals(grant);
            if (lease != null && !asksAgain(vm, lease, isEdited, leased)) {
                leases.put(vm.id(), lease);
                if (lease.stage() == Stage.FINISHED ? vm.waits() : isEdited) {
                    hints.put(
                            vm.id(),
                            isEdited
                                    ? "a change to HAIZEA counts once this lease has finished; see haizea-update-lease"
                                    : "to ask again, change its HAIZEA");
                }
            } else if (Applicants.applies(vm) && !underWay.contains(vm.id())) {
                applying.add(vm);
            }
        }
        long now = System.currentTimeMillis() / 1000;
        Applicants.Sorted sorted = applicants.sort(
                applying,
                hosts,
                vm -> grants.containsKey(vm.id()) ? now : vm.createdAt(),
                System.nanoTime() / 1_000_000);
        sorted.complete().stream()
                .limit(Math.max(0, MOST_AT_ONCE - underWay.size()))
                .forEach(this::submit);
        log(sorted.obstacles());
        forgetDeleted(grants, vms);
        boolean isBusy = !underWay.isEmpty()
                || !sorted.complete().isEmpty()
                || sorted.obstacles().values().stream()
                        .anyMatch(obstacle -> obstacle.state().equals(Applicants.WAITING));
        return new Round(leases, hints, sorted.obstacles(), isBusy);
    }

    /** A VM without the attribute also asks again when its owner resumes it. */
    private static boolean asksAgain(OneVm vm, Lease lease, boolean isEdited, Set<String> leased) {
        return lease.stage() == Stage.FINISHED
                && Applicants.applies(vm)
                && !leased.contains(Integer.toString(vm.id()))
                && (isEdited || (vm.attributes().isEmpty() && lease.state() == LeaseState.DONE));
    }

    /** The lease that a VM got, with a digest of what it asked for. */
    record Grant(int lease, String digest) {
        static Grant of(int lease, OneVm vm) {
            return new Grant(
                    lease,
                    HexFormat.of().formatHex(DigestUtils.sha256(vm.attributes().toString()), 0, 8));
        }
    }
    /** The maps are by VM. */
    record Round(
            Map<Integer, Lease> leases,
            Map<Integer, String> hints,
            Map<Integer, Applicants.Obstacle> obstacles,
            boolean isBusy) {}

    private Lease lease(int id) {
        Lease lease = finished.containsKey(id)
                ? requireNonNull(finished.get(id))
                : port.find(id).orElseThrow();
        if (lease.stage() == Stage.FINISHED) {
            finished.put(id, lease);
        }
        return lease;
    }

    private void submit(Application application) {
        List<Integer> ids = application.vms().stream().map(OneVm::id).toList();
        submitting.addAll(ids);
        var unused = port.submit(application::request, lease -> {
                    RecordChanges grants = new RecordChanges();
                    application.vms().forEach(vm -> grants.put(GRANTS.key(vm.id()), Grant.of(lease, vm)));
                    return grants;
                })
                .whenComplete((lease, failure) -> {
                    ids.forEach(submitting::remove);
                    if (failure == null) {
                        port.log(LogLevel.INFO, "Lease #" + lease + " is for OpenNebula's VMs " + ids);
                        port.lookAgain(OneSurvey.NAME);
                    }
                });
    }

    private void log(Map<Integer, Applicants.Obstacle> obstacles) {
        logged.keySet().retainAll(obstacles.keySet());
        obstacles.forEach((vm, obstacle) -> {
            if (!obstacle.equals(logged.put(vm, obstacle))) {
                port.log(LogLevel.INFO, "OpenNebula's VM " + vm + " has no lease: " + obstacle.reason());
            }
        });
    }

    private void forgetDeleted(Map<Integer, Grant> grants, Map<Integer, OneVm> vms) throws IOException {
        RecordChanges gone = new RecordChanges();
        for (Map.Entry<Integer, Grant> grant : grants.entrySet()) {
            int id = grant.getKey();
            if (!vms.containsKey(id)
                    && gone.size() < MOST_CHECKS
                    && pools.vm(id).isEmpty()) {
                gone.remove(GRANTS.key(id));
                finished.remove(grant.getValue().lease);
            }
        }
        if (!gone.isEmpty()) {
            var unused = port.keep(gone);
        }
    }
}
