package haizea.core.scheduling.settings;

import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How disk images travel from the repository to hosts.
 *
 * @param transferred false if images are simply there, and nothing else here counts
 * @param mayJoin whether a lease may share another's multicast
 * @param forcedSeconds the time of any one transfer, whatever its size
 * @param cacheMegabytes the size of each host's cache; 0 for none
 */
public record ImageSettings(
        boolean transferred, boolean multicast, boolean mayJoin, OptionalLong forcedSeconds, long cacheMegabytes) {
    public static final ImageSettings UNMANAGED = new ImageSettings(false, true, true, OptionalLong.empty(), 0);

    /** The image that must be brought to the lease's hosts, if any. */
    public @Nullable DiskImage imageOf(LeaseRequest request) {
        return transferred ? request.image() : null;
    }
}
