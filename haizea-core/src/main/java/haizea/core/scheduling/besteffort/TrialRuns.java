package haizea.core.scheduling.besteffort;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.policy.Limits;
import haizea.core.policy.QueueOrder;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.preemption.Eviction;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives a best-effort newcomer that has to wait a short run at once, by suspending others. Many leases end in their
 * first minutes, whatever they asked for. No work is lost, and no reservation moves.
 */
final class TrialRuns implements LeaseListener {
    /** Only the latest newcomers are tried, which bounds the effort when the queue is long. */
    private static final int MOST_WAITING = 16;

    /** A lease that starts this soon anyway is not worth a suspension. */
    private static final long SOON_SECONDS = 60;

    /** VMs that found no room are not tried again for so long. */
    private static final long RETRY_SECONDS = 30;

    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final Quotas quotas;
    private final Limits limits;

    private final QueueOrder.Trials trials;
    private final Set<Integer> untried = new LinkedHashSet<>();
    private final Set<Integer> onTrial = new HashSet<>();

    /** The smallest first, so that few hosts are left to others while their leases are away. */
    private final NavigableSet<Lease> running = new TreeSet<>(
            Comparator.comparingLong((Lease lease) -> lease.request().nodes().totalCpu())
                    .thenComparingInt(lease -> -lease.id()));

    private final Map<Nodes, Long> failedAt = new HashMap<>();

    TrialRuns(
            SlotTable table,
            LeaseBook book,
            SlotPlanner planner,
            Quotas quotas,
            Limits limits,
            QueueOrder.Trials trials) {
        this.limits = limits;
        this.table = table;
        this.book = book;
        this.planner = planner;
        this.quotas = quotas;
        this.trials = trials;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (runsPreemptibly(before)) {
            running.remove(before);
        }
        if (runsPreemptibly(after)) {
            running.add(after);
        }
        boolean waits = after.stage() == Stage.QUEUED || after.stage() == Stage.PLANNED;
        if (!waits) {
            untried.remove(after.id());
        } else if (before.stage() == Stage.SUBMITTED
                && after.type() == LeaseType.BEST_EFFORT
                && limits.mayPreempt(after.request())) {
            untried.add(after.id());
            if (untried.size() > MOST_WAITING) {
                untried.remove(untried.iterator().next());
            }
        }
        boolean holdsSlot = after.stage() == Stage.PLANNED || after.stage() == Stage.RUNNING;
        if (!holdsSlot || after.slot().runSeconds() > trials.seconds()) {
            onTrial.remove(after.id());
        }
    }

    /** A trial is not prolonged: those who gave way to it come first. */
    boolean isOnTrial(Lease lease) {
        return onTrial.contains(lease.id());
    }

    private static boolean runsPreemptibly(Lease lease) {
        return lease.stage() == Stage.RUNNING
                && lease.type() == LeaseType.BEST_EFFORT
                && lease.request().preemptible();
    }

    void grant() {
        if (untried.isEmpty()) {
            return;
        }
        failedAt.values().removeIf(time -> time + RETRY_SECONDS <= table.now());
        for (int id : List.copyOf(untried)) {
            Lease lease = requireNonNull(book.find(id));
            boolean startsSoon = lease.stage() == Stage.PLANNED && lease.slot().start() <= table.now() + SOON_SECONDS;
            if (!startsSoon
                    && !failedAt.containsKey(lease.request().nodes())
                    && (lease.remainingSeconds() <= trials.seconds()
                            || planner.hostStates().maySuspend(lease.request()))) {
                tryToStart(lease);
            }
        }
    }

    private void tryToStart(Lease lease) {
        // Spares the search for a lease that the commit would refuse.
        if (quotas.excess(lease, new Interval(table.now(), table.now() + 1)) != null) {
            return;
        }
        try (Draft draft = book.draft()) {
            if (!planTrial(draft, lease)) {
                failedAt.put(lease.request().nodes(), table.now());
            } else if (book.tryToCommit(draft) == null) {
                untried.remove(lease.id());
                onTrial.add(lease.id());
            }
        }
    }

    private boolean planTrial(Draft draft, Lease lease) {
        Lease lifted = lease.queued();
        draft.replace(lease, lifted);
        long[] start = {table.now()};
        Iterator<Eviction.Victim> leaving = running.stream()
                .filter(this::mayGiveWay)
                .map(victim -> {
                    long left = planner.soonestLeaving(victim);
                    start[0] = Math.max(start[0], left);
                    return new Eviction.Victim(
                            victim, victim.with(Stage.RUNNING, List.of(planner.leavingBy(victim, left))));
                })
                .iterator();
        Lease planned = Eviction.untilItFits(draft, leaving, () -> trial(lifted, start[0]));
        if (planned != null) {
            draft.replace(lifted, planned);
        }
        return planned != null;
    }

    private boolean mayGiveWay(Lease lease) {
        return lease.move() == null
                && table.now() - lease.slot().runStart() >= Math.max(1, trials.leastRunSeconds())
                && !isOnTrial(lease)
                && lease.slot().runEnd() > planner.soonestLeaving(lease)
                && planner.hostStates().maySuspend(lease.request());
    }

    private @Nullable Lease trial(Lease lease, long latest) {
        Slot slot = planner.earliest(lease, table.now(), latest, true);
        if (slot == null
                || slot.start() > latest
                || slot.runSeconds() < Math.min(trials.seconds(), lease.remainingSeconds())) {
            return null;
        }
        return planner.planned(lease, planner.suspendedAfter(slot, trials.seconds()));
    }
}
