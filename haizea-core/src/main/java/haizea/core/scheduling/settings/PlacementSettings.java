package haizea.core.scheduling.settings;

import haizea.core.placement.PlacementModule;
import haizea.core.placement.TaskMapper;
import org.jspecify.annotations.Nullable;

/**
 * How placement modules are driven.
 *
 * @param mapper maps waiting tasks in place of the module's own way; null for none
 * @param windowSeconds over which a VM's load is averaged
 * @param intervalSeconds the least time between two decisions to move VMs
 * @param cooldownSeconds how long a VM stays after a move; it does not go back for four times as long
 */
public record PlacementSettings(
        PlacementModule module,
        @Nullable TaskMapper mapper,
        long windowSeconds,
        long intervalSeconds,
        long cooldownSeconds,
        int mostMoves) {}
