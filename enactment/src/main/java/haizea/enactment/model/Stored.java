package haizea.enactment.model;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The notes that the supervisor keeps, as JSON. Their names and fields are part of the store's format. */
public final class Stored {
    public static final String HOSTS = "hosts";
    public static final String VMS = "vms/";

    /** The highest lease id that anything outside the store is known to bear. */
    public static final String LAST_ID = "last-id";

    /** In a backup, and in a store that came from one: the hosts that are yet to be surveyed. */
    public static final String RESTORED = "restored";

    private Stored() {}

    /** Every host there ever was. Its place in the list is its number in every plan. */
    public record Hosts(List<Host> hosts) {}

    /** A rate is in MB/s, or 0 until it has been measured. */
    public record Host(String name, Map<String, Long> capacity, double saveRate, double restoreRate) {}

    /** {@code finishedAt} is 0 until the lease has finished. {@code givenUp} says that its disks are to be deleted. */
    public record Vms(
            List<Vm> vms,
            int failures,
            long finishedAt,
            List<Incident> incidents,
            @Nullable Boolean givenUp) {}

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
            @Nullable Boolean interrupted) {
        public Vm {
            // A note need not have it.
            lostOn = requireNonNullElse(lostOn, List.of());
        }
    }

    /** Something that the lease's owner should know. */
    public record Incident(long time, String text) {}
}
