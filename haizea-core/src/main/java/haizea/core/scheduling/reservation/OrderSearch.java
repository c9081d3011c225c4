package haizea.core.scheduling.reservation;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.scheduling.state.Draft;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Plans several leases one after another, and looks for an order in which all are in time. It begins with the earliest
 * deadline first; a lease that comes too late is moved forward, and those after it are planned again.
 */
final class OrderSearch {
    private final Draft draft;
    private final UnaryOperator<@Nullable Lease> completion;
    private final BooleanSupplier hasStepsLeft;
    private final SplittableRandom random = new SplittableRandom(1);

    OrderSearch(Draft draft, UnaryOperator<@Nullable Lease> completion, BooleanSupplier hasStepsLeft) {
        this.draft = draft;
        this.completion = completion;
        this.hasStepsLeft = hasStepsLeft;
    }

    /** Tells whether all the leases are planned in the draft. If not, some may be. */
    boolean planAll(List<Lease> lifted, int tries) {
        List<Lease> order = new ArrayList<>(lifted);
        order.sort(Comparator.comparingLong(OrderSearch::urgency));
        int[] marks = new int[order.size()];
        int failures = 0;
        for (int next = 0; next < order.size(); ) {
            if (!hasStepsLeft.getAsBoolean()) {
                return false;
            }
            marks[next] = draft.mark();
            Lease planned = completion.apply(order.get(next));
            if (planned != null) {
                draft.replace(order.get(next++), planned);
                continue;
            }
            if (next == 0 || ++failures >= tries) {
                return false;
            }
            int place = random.nextInt(next);
            order.add(place, order.remove(next));
            draft.rollBackTo(marks[place]);
            next = place;
        }
        return true;
    }

    private static long urgency(Lease lease) {
        return lease.type() == LeaseType.DEADLINE ? lease.request().timing().deadline() : Long.MIN_VALUE;
    }
}
