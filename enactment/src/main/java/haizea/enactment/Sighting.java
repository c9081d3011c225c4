package haizea.enactment;

import java.util.List;

/**
 * One of our VMs as a survey found it.
 *
 * @param cpuPercent of a core, or negative if unknown
 * @param detail for people, or empty; likewise {@code console}
 */
public record Sighting(
        String name,
        String host,
        Status status,
        double cpuPercent,
        List<String> addresses,
        String console,
        String detail) {
    public enum Status {
        RUNNING,
        PAUSED,
        /** It holds its host and takes no action now. */
        BUSY,
        /** It holds its host and has failed. */
        BROKEN,
        /** The guest has ended by itself, and left its host. */
        POWERED_OFF,
        /** Its owner has deleted it. */
        DELETED
    }

    public static Sighting of(String name, String host, Status status, String detail) {
        return new Sighting(name, host, status, -1, List.of(), "", detail);
    }

    boolean holdsHost() {
        return status != Status.POWERED_OFF && status != Status.DELETED;
    }
}
