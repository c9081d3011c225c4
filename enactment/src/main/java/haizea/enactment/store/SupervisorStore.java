package haizea.enactment.store;

import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.Stored;
import haizea.enactment.model.SupervisorExecutors;
import haizea.enactment.model.Vm;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Stores what the supervisor knows, as records in the server's store. One write is under way at a time. */
public final class SupervisorStore {
    private final Hypervisor hypervisor;
    private final SchedulerPort port;
    private final SupervisorExecutors executors;
    private final HostRegistry registry;
    private RecordChanges unstored = new RecordChanges();
    private List<Stored.Host> storedHosts;

    /** Completes when all that was written so far is stored. */
    private CompletableFuture<?> latest = CompletableFuture.completedFuture(true);

    private RecordChanges underWay = new RecordChanges();
    private CompletableFuture<Boolean> next = new CompletableFuture<>();

    public SupervisorStore(
            Hypervisor hypervisor, SchedulerPort port, SupervisorExecutors executors, HostRegistry registry) {
        this.hypervisor = hypervisor;
        this.port = port;
        this.executors = executors;
        this.registry = registry;
        storedHosts = registry.hosts();
    }

    /** A lease that finished without its VMs being released is read from the history. */
    public List<LeaseVms> read() {
        List<LeaseVms> leases = new ArrayList<>();
        port.records().all(Stored.VMS).forEach((id, stored) -> {
            LeaseVms leaseVms = new LeaseVms(id, stored);
            if (leaseVms.vms.stream().anyMatch(vm -> vm.phase != Vm.Phase.KEPT && vm.phase != Vm.Phase.GONE)) {
                leaseVms.follow(port.find(leaseVms.id).orElseThrow(), hypervisor);
            }
            leases.add(leaseVms);
        });
        return leases;
    }

    /** What is added to these goes with the next write. */
    RecordChanges unstored() {
        return unstored;
    }

    public void forget(LeaseVms leaseVms) {
        RecordKey<Stored.Vms> key = Stored.VMS.key(leaseVms.id);
        if (port.records().get(key).isPresent() || !latest.isDone() || !unstored.isEmpty()) {
            unstored.remove(key);
        }
    }

    /** The future completes when everything as it stands now is stored, and fails if that cannot be done yet. */
    public CompletableFuture<?> write(Collection<LeaseVms> leases) {
        if (!registry.hosts().equals(storedHosts)) {
            storedHosts = registry.hosts();
            unstored.put(Stored.HOSTS, new Stored.Hosts(storedHosts));
        }
        for (LeaseVms leaseVms : leases) {
            Stored.Vms current = leaseVms.stored();
            if (!current.equals(leaseVms.lastStored)) {
                leaseVms.lastStored = current;
                unstored.put(Stored.VMS.key(leaseVms.id), current);
            }
        }
        if (!latest.isDone()) {
            return unstored.isEmpty() ? latest : next;
        }
        if (latest.isCompletedExceptionally()) {
            unstored = new RecordChanges().addAll(underWay).addAll(unstored);
        }
        if (!unstored.isEmpty()) {
            send();
        }
        return latest;
    }

    private void send() {
        CompletableFuture<Boolean> done = next;
        latest = done;
        next = new CompletableFuture<>();
        underWay = unstored;
        unstored = new RecordChanges();
        var unused = port.keep(underWay).whenComplete((result, failure) -> {
            if (failure != null) {
                done.completeExceptionally(failure);
                return;
            }
            done.complete(true);
            // Wakes the supervisor, which may have more to write.
            executors.inbox().execute(() -> {});
        });
    }
}
