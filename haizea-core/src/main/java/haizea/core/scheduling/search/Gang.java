package haizea.core.scheduling.search;

import haizea.slottable.Group;
import haizea.slottable.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lease's VMs in the slot table's terms, with what follows from their shapes alone.
 *
 * @param leastSuspend a lower bound in seconds over all placements, as is the next
 * @param misfit why the site could never hold these VMs, or null if it can
 */
public record Gang(
        List<Group> groups,
        Resources total,
        long leastSuspend,
        long leastResume,

        @Nullable String misfit) {}
