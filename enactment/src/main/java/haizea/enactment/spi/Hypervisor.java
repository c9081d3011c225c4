package haizea.enactment.spi;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What runs real VMs. An action blocks until it has taken effect, gives up when its thread is interrupted, and can be
 * repeated safely. Actions on one VM do not overlap, but for {@link #destroy}. All methods are thread-safe.
 */
public interface Hypervisor extends AutoCloseable {
    /** Something that can be asked about hosts and their VMs, and may fail or hang apart from the others. */
    interface Source {
        String name();

        boolean covers(String host);

        /** Is given the size of each VM that leases have, by name. */
        Survey survey(Map<String, Capacity> leased) throws IOException;
    }

    /** A saved VM cannot go on where it was, however often it is tried. */
    final class MemoryLost extends IOException {
        private static final long serialVersionUID = 1;

        public MemoryLost(String message) {
            super(message);
        }
    }

    /** A start has failed in a way that another try on that host is unlikely to mend. */
    final class HostUnfit extends IOException {
        private static final long serialVersionUID = 1;

        public HostUnfit(String message) {
            super(message);
        }
    }

    /** Called once, before all else. */
    List<Source> open(SchedulerPort port);

    /** The scheduler runs, and takes leases from now on. */
    default void begin() {}

    /** Tests the set-up without changing it, in place of {@link #open}. */
    List<Finding> check();

    /** The hosts that the configuration names, in order. */
    default List<String> listedHosts() {
        return List.of();
    }

    /** Whether our VMs are ours alone. If not, one that others start or stop is theirs from then on. */
    boolean isExclusive();

    /** A user's request as it will be stored, or an {@link InputException} that says why it cannot run here. */
    LeaseRequest admit(LeaseRequest request, boolean byAdmin);

    /**
     * Throws an {@link InputException} if something besides the hosts would run out at the lease's time. It does not
     * block.
     */
    default void requireRoom(LeaseRequest request) {}

    /** Is told each change of a lease, in order, once that is stored. It does not block. */
    default void follow(Lease lease) {}

    /** The addresses that a VM, counted from 0, will have when it runs, if they are known. It does not block. */
    default List<String> bookedAddresses(int lease, int vm) {
        return List.of();
    }
    /** If not, the lease only holds room. */
    default boolean hasVms(LeaseRequest request) {
        return true;
    }

    /** The name of one of a lease's VMs, counted from 0. It never changes. */
    String nameOf(LeaseRequest request, int vm);

    /** What limits the lease to some hosts, or nothing. Leases with the same text may use the same hosts. */
    default String constraintOf(LeaseRequest request) {
        return "";
    }

    default boolean satisfies(String host, String constraint) {
        return true;
    }

    /** For people, about a host that no longer satisfies a lease's constraint. */
    default String whyUnsatisfied() {
        return "it no longer meets the lease's requirements";
    }
    /** Whether memory from one host can run on another. */
    default boolean mayMove(String from, String to) {
        return true;
    }

    /** Changes whenever the last two may answer otherwise. */
    long rulesVersion();

    default boolean maySave(LeaseRequest request) {
        return true;
    }

    /** Boots the VM, lets it go on from what it saved, or ends its pause. */
    void start(Guest guest, String host) throws IOException;

    /** Takes the VM off its host with its memory kept. Returns the MB written, or 0 if that is unknown. */
    long save(Guest guest, String host) throws IOException;

    void migrate(Guest guest, String from, String to) throws IOException;

    /** Asks the guest to power off, and need not wait for that. */
    void shutDown(Guest guest, String host) throws IOException;

    /** Takes the VM off its host at once. Its disks stay. */
    void destroy(Guest guest, String host) throws IOException;

    /** For a VM that is {@link Sighting.Status#BROKEN}: it runs afterwards, or is off its host. */
    default void mend(Guest guest, String host) throws IOException {
        destroy(guest, host);
    }

    /** A hard one does not ask the guest. */
    void reboot(Guest guest, String host, boolean hard) throws IOException;

    /** An action has run out of time, and may be in a call that no interrupt ends. */
    default void abandon(String name, String host) throws IOException {}

    /** Asks a VM that bears our mark, and that no lease has there, to power off. With force it is destroyed. */
    default void stopStray(String name, String host, boolean force) throws IOException {}

    /** The lease has finished and the VM is off its host: all but its disks can go. */
    void release(Guest guest, String host) throws IOException;

    /** Empty if the hypervisor looks after disks by itself. */
    default Optional<Disks> disks() {
        return Optional.empty();
    }

    @Override
    void close();
}
