package haizea.core.lease;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was asked for. It never says how long the VMs will really run, so the scheduler cannot know.
 *
 * @param user empty if unknown
 */
public record LeaseRequest(
        int id,
        Timing timing,
        Nodes nodes,
        boolean preemptible,
        String user,
        @Nullable DiskImage image,
        Map<String, String> extras) {

    public static LeaseRequest of(int id, Timing timing, Nodes nodes, boolean preemptible) {
        return new LeaseRequest(id, timing, nodes, preemptible, "", null, Map.of());
    }

    public LeaseType type() {
        return timing.type();
    }

    public LeaseRequest with(Timing newTiming, Nodes newNodes) {
        return new LeaseRequest(id, newTiming, newNodes, preemptible, user, image, extras);
    }

    public LeaseRequest with(@Nullable DiskImage newImage, Map<String, String> newExtras) {
        return new LeaseRequest(id, timing, nodes, preemptible, user, newImage, newExtras);
    }

    public LeaseRequest withId(int newId) {
        return new LeaseRequest(newId, timing, nodes, preemptible, user, image, extras);
    }

    public LeaseRequest ownedBy(String newUser) {
        return new LeaseRequest(id, timing, nodes, preemptible, newUser, image, extras);
    }
}
