package haizea.server.service;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.LeaseView;
import haizea.enactment.Supervisor;
import haizea.enactment.VmRequests;
import haizea.enactment.disks.DiskHandle;
import haizea.enactment.disks.UnclaimedDisks;
import haizea.enactment.spi.Disks;
import haizea.formats.request.Extras;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.InputException;
import haizea.server.access.Caller;
import haizea.server.engine.Enactor;
import haizea.server.engine.Refusal;
import haizea.server.hosts.SupervisorThread;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** What callers may ask about real VMs, their disks and images, with the access check. Thread-safe. */
public final class MachineService implements SubmissionService.Intake {
    private static final int MOST_EXPORTS = 4;

    private interface Blocking<T> {
        T run() throws IOException;
    }

    private final SupervisorThread supervisor;
    private final Enactor enactor;
    private final LeaseService leases;
    private final Semaphore exports = new Semaphore(MOST_EXPORTS);

    public MachineService(SupervisorThread supervisor, Enactor enactor, LeaseService leases) {
        this.supervisor = supervisor;
        this.enactor = enactor;
        this.leases = leases;
    }

    @Override
    public CompletableFuture<LeaseRequest> admit(Caller caller, LeaseRequest request) {
        return offload(() -> supervisor.hypervisor().admit(request, caller.isAdmin()))
                .thenCompose(admitted -> {
                    requireSpace();
                    int from = Extras.fromLease(admitted);
                    if (from == 0) {
                        return CompletableFuture.completedFuture(admitted);
                    }
                    Lease origin = leases.owned(caller, from);
                    if (admitted.image() != null) {
                        throw new Refusal(
                                Refusal.Kind.BAD_REQUEST,
                                "a lease starts from an image or from another's disks, not both");
                    }
                    return withRequests(requests -> {
                        requests.requireDisksFor(from, admitted.nodes().count());
                        return admitted.with(origin.request().image(), admitted.extras());
                    });
                });
    }

    @Override
    public void requireRoom(LeaseRequest request) {
        try {
            supervisor.hypervisor().requireRoom(request);
        } catch (InputException e) {
            throw new Refusal(Refusal.Kind.NOT_SCHEDULABLE, String.valueOf(e.getMessage()));
        }
    }

    private void requireSpace() {
        List<Enactor.Host> open = enactor.hosts().stream()
                .filter(host -> host.condition().status() == HostCondition.Status.OPEN)
                .toList();
        if (!open.isEmpty() && open.stream().noneMatch(host -> host.problem().isEmpty())) {
            throw new Refusal(
                    Refusal.Kind.HOSTS_LOW_ON_DISK, "every host is low on disk space, so no new leases are taken");
        }
    }

    public CompletableFuture<LeaseView> view(int lease) {
        return supervisor.ask(it -> it.requests().view(lease), false);
    }

    /** One VM by its number from 1, or all for 0. */
    public CompletableFuture<Integer> reboot(Caller caller, int lease, int vm, boolean hard) {
        leases.owned(caller, lease);
        return withRequests(requests -> {
            requests.reboot(lease, vm, hard);
            return lease;
        });
    }

    public CompletableFuture<Integer> deleteDisks(Caller caller, int lease) {
        leases.owned(caller, lease);
        return withRequests(requests -> {
                    requests.giveUpDisks(lease);
                    return lease;
                })
                .thenCompose(given -> supervisor.whenStored())
                .thenCompose(isStored -> withRequests(requests -> {
                    if (!isStored) {
                        requests.keepDisks(lease);
                        throw new Refusal(
                                Refusal.Kind.STORE_FAILED, "the server's disk is full or failing; nothing was changed");
                    }
                    return lease;
                }));
    }

    /** By host: the unfinished leases that have a VM there, or a disk that they will start from. */
    public CompletableFuture<Map<String, Set<Integer>>> needs() {
        return supervisor.ask(it -> it.requests().needs(), false);
    }

    public CompletableFuture<List<UnclaimedDisks.Disk>> unclaimedDisks(Caller caller) {
        requireAdmin(caller);
        return supervisor.ask(it -> it.unclaimedDisks().list(), false);
    }

    /** The host may be empty, here and below, if only one has a disk of that name. */
    public CompletableFuture<InputStream> readUnclaimed(Caller caller, String name, String host) {
        return read(borrowUnclaimed(caller, name, host));
    }

    public CompletableFuture<String> saveUnclaimed(
            Caller caller, String name, String host, String owner, String image) {
        return save(borrowUnclaimed(caller, name, host), owner, image);
    }

    public CompletableFuture<String> deleteUnclaimed(Caller caller, String name, String host) {
        requireAdmin(caller);
        return ask(it -> it.unclaimedDisks().toDelete(name, host))
                .thenCompose(copies -> offload(() -> {
                    for (UnclaimedDisks.Disk copy : copies) {
                        disks().delete(name, copy.host());
                    }
                    return copies.get(0);
                }))
                .thenCompose(disk -> ask(it -> {
                    it.unclaimedDisks().wasDeleted(disk, caller.user());
                    return name;
                }));
    }

    private void requireAdmin(Caller caller) {
        Permissions.requireAdmin(caller, "use the disks that no lease has");
    }

    /** Reading the stream and closing it may block. */
    public CompletableFuture<InputStream> readDisk(Caller caller, int lease, int vm) {
        return read(borrow(caller, lease, vm));
    }

    private CompletableFuture<InputStream> read(CompletableFuture<DiskHandle> borrowed) {
        return borrowed.thenCompose(loan -> offload(() -> {
            try {
                return new FilterInputStream(disks().read(loan.name(), loan.host())) {
                    @Override
                    public void close() throws IOException {
                        try {
                            super.close();
                        } finally {
                            giveBack(loan);
                        }
                    }
                };
            } catch (IOException | RuntimeException e) {
                giveBack(loan);
                throw e;
            }
        }));
    }

    /** The image belongs to the lease's owner. Gives its id. */
    public CompletableFuture<String> saveImage(Caller caller, int lease, int vm, String name) {
        String owner = leases.owned(caller, lease).request().user();
        return save(borrow(caller, lease, vm), owner, name);
    }

    private CompletableFuture<String> save(CompletableFuture<DiskHandle> borrowed, String owner, String name) {
        return borrowed.thenCompose(loan -> offload(() -> {
            try {
                return disks().saveImage(loan.name(), loan.host(), owner, name);
            } finally {
                giveBack(loan);
            }
        }));
    }

    public CompletableFuture<List<Disks.Image>> images(Caller caller) {
        return offload(() -> disks().images(caller.user()));
    }

    public CompletableFuture<String> deleteImage(Caller caller, String name) {
        return offload(() -> {
            String id = disks().privateImage(caller.user(), name);
            Optional<Lease> user = leases.unfinished()
                    .filter(lease -> lease.request().image() != null
                            && lease.request().image().id().equals(id))
                    .findFirst();
            if (user.isPresent()) {
                throw new Refusal(
                        Refusal.Kind.IMAGE_IN_USE, "lease " + user.get().id() + " needs that image");
            }
            disks().deleteImage(id);
            return id;
        });
    }

    /** VMs that belong to another system cannot be added to a lease, or dropped. */
    public boolean mayResize(LeaseRequest request) {
        return supervisor.hypervisor().isExclusive() || !supervisor.hypervisor().hasVms(request);
    }

    /** For work that may block. */
    public Executor workers() {
        return supervisor::offload;
    }

    private CompletableFuture<DiskHandle> borrow(Caller caller, int lease, int vm) {
        leases.owned(caller, lease);
        return borrow(it -> it.requests().borrow(lease, vm));
    }

    private CompletableFuture<DiskHandle> borrowUnclaimed(Caller caller, String name, String host) {
        requireAdmin(caller);
        return borrow(it -> it.unclaimedDisks().borrow(name, host));
    }

    private CompletableFuture<DiskHandle> borrow(Function<Supervisor, DiskHandle> lender) {
        return ask(it -> {
            if (!exports.tryAcquire()) {
                throw new Refusal(Refusal.Kind.BUSY, MOST_EXPORTS + " disks are being read; try again later");
            }
            try {
                return lender.apply(it);
            } catch (InputException e) {
                exports.release();
                throw e;
            }
        });
    }

    private void giveBack(DiskHandle loan) {
        exports.release();
        var unused = ask(it -> {
            loan.giveBack().run();
            return true;
        });
    }

    private Disks disks() {
        return supervisor
                .hypervisor()
                .disks()
                .orElseThrow(() ->
                        new Refusal(Refusal.Kind.NOT_SUPPORTED, "this site's disks and images are not kept by Haizea"));
    }

    private <T> CompletableFuture<T> withRequests(Function<VmRequests, T> request) {
        return ask(it -> request.apply(it.requests()));
    }

    private <T> CompletableFuture<T> ask(Function<Supervisor, T> request) {
        return supervisor.ask(
                it -> {
                    try {
                        return request.apply(it);
                    } catch (InputException e) {
                        throw new Refusal(Refusal.Kind.WRONG_STATE, String.valueOf(e.getMessage()));
                    }
                },
                true);
    }

    private <T> CompletableFuture<T> offload(Blocking<T> work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.run();
                    } catch (IOException e) {
                        throw new Refusal(Refusal.Kind.UNAVAILABLE, ExplainedException.describe(e));
                    }
                },
                supervisor::offload);
    }
}
