package haizea.core.lease;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was asked for. It never says how long the VMs will really run, so the scheduler cannot know.
 *
 * @param user empty if unknown
 * @param overriddenBy the admin who has exempted it from the limits, empty if they have no name; or null
 */
public record LeaseRequest(
        int id,
        Timing timing,
        Nodes nodes,
        boolean preemptible,
        String user,
        @Nullable DiskImage image,
        Map<String, String> extras,
        @Nullable String overriddenBy) {

    /** One that is held to the limits. */
    public LeaseRequest(
            int id,
            Timing timing,
            Nodes nodes,
            boolean preemptible,
            String user,
            @Nullable DiskImage image,
            Map<String, String> extras) {
        this(id, timing, nodes, preemptible, user, image, extras, null);
    }

    public static LeaseRequest of(int id, Timing timing, Nodes nodes, boolean preemptible) {
        return new LeaseRequest(id, timing, nodes, preemptible, "", null, Map.of());
    }

    public LeaseType type() {
        return timing.type();
    }

    public LeaseRequest with(Timing newTiming, Nodes newNodes) {
        return new LeaseRequest(id, newTiming, newNodes, preemptible, user, image, extras, overriddenBy);
    }

    public LeaseRequest with(@Nullable DiskImage newImage, Map<String, String> newExtras) {
        return new LeaseRequest(id, timing, nodes, preemptible, user, newImage, newExtras, overriddenBy);
    }

    public LeaseRequest withId(int newId) {
        return new LeaseRequest(newId, timing, nodes, preemptible, user, image, extras, overriddenBy);
    }

    public LeaseRequest ownedBy(String newUser) {
        return new LeaseRequest(id, timing, nodes, preemptible, newUser, image, extras, overriddenBy);
    }

    public LeaseRequest withOverride(@Nullable String admin) {
        return new LeaseRequest(id, timing, nodes, preemptible, user, image, extras, admin);
    }

    public boolean overridesLimits() {
        return overriddenBy != null;
    }

    /** Whether it is longer or larger than the other in any way. */
    public boolean exceeds(LeaseRequest other) {
        return timing.duration() > other.timing.duration() || nodes.exceed(other.nodes);
    }

    /** Whether it asks for nothing that the other does not. */
    public boolean isWithin(LeaseRequest other) {
        return !exceeds(other)
                && timing.start() == other.timing.start()
                && timing.deadline() <= other.timing.deadline();
    }
}
