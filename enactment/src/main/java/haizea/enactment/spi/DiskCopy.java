package haizea.enactment.spi;

/**
 * A VM's disk in one host's storage. Its state is recorded beside it there, so it holds whatever the store remembers.
 *
 * @param hasMemory whether the VM's saved memory is with it
 */
public record DiskCopy(String name, String host, State state, boolean hasMemory) {
    public enum State {
        CURRENT,
        /** Half copied, or replaced by a whole copy on another host. No work is only here. */
        OUTDATED,
        /** The target of a live migration whose result is not recorded. It may be half copied, or the newest. */
        ARRIVING
    }

    public boolean isCurrent() {
        return state == State.CURRENT;
    }
}
