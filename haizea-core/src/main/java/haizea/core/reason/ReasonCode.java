package haizea.core.reason;

import java.util.Locale;

/** What kind of cause a {@link Reason} has. Programs and the store rely on each {@link #id}, so none is renamed. */
public enum ReasonCode {
    /** There is nothing to explain. */
    NONE,
    /** The sentence was stored without a code. */
    UNKNOWN,
    /** The admission policy turned it away. */
    NOT_ADMITTED,
    /** Even the empty site could not hold its VMs. */
    TOO_LARGE_FOR_SITE,
    /** Other leases have the room that it needs. */
    NO_ROOM,
    /** The hosts that could hold it are closed, or not open to it. */
    HOSTS_UNAVAILABLE,
    /** It waits for its own start. */
    START_TIME,
    START_IN_PAST,
    DEADLINE_UNREACHABLE,
    /** Its image is on its way, or could not arrive in time. */
    IMAGE_TRANSFER,
    /** A simulated user would not pay. */
    PRICE_REFUSED,
    LIMIT_DURATION,
    LIMIT_ADVANCE,
    LIMIT_VMS,
    LIMIT_RESOURCES,
    LIMIT_VM_HOURS,
    LIMIT_RESOURCE_HOURS,
    /** The change cannot be made to a lease that has come so far. */
    WRONG_STATE,
    MAINTENANCE,
    HOST_FAILED,
    /** Real hosts are still preparing its VMs, or stopping others. */
    HOSTS_NOT_READY,
    /** Its VMs did not come up, or failed while they ran. */
    VM_FAILED,
    /** Its VMs were deleted or taken over behind the server's back. */
    VMS_GONE,
    /** The server was down when it was due. */
    OUTAGE,
    SITE_CHANGED,
    /** The server or a plug-in failed on it. */
    INTERNAL_ERROR;

    /** Such as {@code no_room}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Reason because(String text) {
        return new Reason(this, text);
    }
}
