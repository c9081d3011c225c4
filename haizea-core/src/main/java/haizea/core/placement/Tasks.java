package haizea.core.placement;

import java.util.stream.IntStream;

/** Waiting best-effort leases of one VM, and how long each would take on each host. */
public interface Tasks {
    int count();

    int hosts();

    /** Infinite if the host is down or too small. */
    double seconds(int task, int host);

    /** How many such tasks the host runs side by side. */
    int slots(int task, int host);

    /** How much later the task makes the host finish all that it has. */
    default double burden(int task, int host) {
        return seconds(task, host) / Math.max(1, slots(task, host));
    }

    /** The burden of the tasks that the host was given before these. */
    double backlogSeconds(int host);

    /** How many those are. */
    int queueLength(int host);

    /** The hosts that can run the task; never none. */
    default int[] able(int task) {
        return IntStream.range(0, hosts())
                .filter(host -> Double.isFinite(seconds(task, host)))
                .toArray();
    }
}
