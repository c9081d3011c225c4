package haizea.enactment.spi;

import java.util.List;

/**
 * One of our VMs as a survey found it.
 *
 * @param cpuPercent of a core, or negative if unknown
 * @param detail for people, or empty; likewise {@code console} and its password
 */
public record VmObservation(
        String name,
        String host,
        Status status,
        double cpuPercent,
        List<String> addresses,
        String console,
        String consolePassword,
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
        /** Its host has shut it down, as a host does before it powers off. */
        HALTED,

        /** Its owner has deleted it. */
        DELETED
    }

    public static VmObservation of(String name, String host, Status status, String detail) {
        return new VmObservation(name, host, status, -1, List.of(), "", "", detail);
    }

    public boolean holdsHost() {
        return switch (status) {
            case RUNNING, PAUSED, BUSY, BROKEN -> true;
            case POWERED_OFF, HALTED, DELETED -> false;
        };
    }
}
