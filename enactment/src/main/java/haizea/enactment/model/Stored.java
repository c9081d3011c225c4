package haizea.enactment.model;

import haizea.formats.records.Counter;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import java.util.List;
import java.util.Map;

/** The records that the supervisor keeps. Their fields' names are part of the store's format. */
public final class Stored {
    public static final RecordKey<Hosts> HOSTS = RecordKey.single("hosts", Hosts.class);

    /** By lease. */
    public static final RecordType<Integer, Vms> VMS = RecordType.byId("vms", Vms.class);

    /** The highest lease id that anything outside the store is known to bear. */
    public static final RecordKey<Counter> LAST_LEASE = RecordKey.single("last-lease", Counter.class);

    public static final RecordKey<Restored> RESTORED = RecordKey.single("restored", Restored.class);

    private Stored() {}

    /**
     * In a backup, and in a store that came from one, until each host has been surveyed. No names stand for all hosts.
     */
    public record Restored(List<String> unheard) {
        public static final Restored NONE_HEARD = new Restored(List.of());
    }

    /** Every host there ever was. Its place in the list is its number in every plan. */
    public record Hosts(List<Host> hosts) {}

    /** A rate is in MB/s, or 0 until it has been measured. */
    public record Host(String name, Map<String, Long> capacity, double saveRate, double restoreRate) {}

    /** {@code finishedAt} is 0 until the lease has finished. {@code givenUp} says that its disks are to be deleted. */
    public record Vms(List<Vm> vms, int failures, long finishedAt, List<Incident> incidents, boolean givenUp) {}

    /** Hosts are given by name, and an empty one is none. */
    public record Vm(
            String name,
            String phase,
            String host,
            String target,
            boolean hasRun,
            boolean mayHaveRun,
            boolean saved,
            int crashes,

            List<String> lostOn,
            boolean interrupted) {}

    /** Something that the lease's owner should know. */
    public record Incident(long time, String text) {}
}
