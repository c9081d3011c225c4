package haizea.core.scheduling.preemption;

import haizea.core.lease.Lease;
import haizea.core.scheduling.state.Draft;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Moves leases out of a newcomer's way, in a given order, and leaves in place each one that can be spared. */
public final class Eviction {
    /** A lease as it is, and as it would be out of the way. */
    public record Victim(Lease inPlace, Lease moved) {}

    private Eviction() {}

    /** Returns the plan that the attempt gave in the end. On null, the caller rolls the draft back. */
    public static @Nullable Lease untilItFits(
            Draft draft, Iterator<Victim> victims, Supplier<@Nullable Lease> attempt) {
        List<Victim> gone = new ArrayList<>();
        Lease planned = null;
        while (planned == null && victims.hasNext()) {
            Victim victim = victims.next();
            draft.replace(victim.inPlace, victim.moved);
            gone.add(victim);
            planned = attempt.get();
        }
        // The last one was needed. Those before it may not be, now that it has gone.
        for (int i = gone.size() - 2; planned != null && i >= 0; i--) {
            int mark = draft.mark();
            draft.replace(gone.get(i).moved, gone.get(i).inPlace);
            Lease without = attempt.get();
            if (without == null) {
                draft.rollBackTo(mark);
            } else {
                planned = without;
            }
        }
        return planned;
    }
}
