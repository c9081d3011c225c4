package haizea.core.scheduling.besteffort;

import haizea.core.policy.Limits;
import haizea.core.policy.Policies;
import haizea.core.policy.QueueOrder;
import haizea.core.scheduling.limits.LimitWaiters;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.TaskBindings;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.SlotTable;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the queue: reservations and backfilling within the limits, then trial runs. */
public final class BestEffortScheduler {
    private final TaskBindings tasks;
    private final SlotTable table;
    private final LimitWaiters waiters;
    private final QueuePlanner queuePlanner;
    private final SlotImprover improver;
    private final @Nullable TrialRuns trials;

    public BestEffortScheduler(SiteModel model, LeaseBook book, Quotas quotas) {
        Policies policies = model.settings().policies();
        tasks = model.tasks();
        table = model.table();
        waiters = new LimitWaiters(quotas, book);
        trials = policies.order()
                .trials()
                .map(terms -> new TrialRuns(table, book, model.planner(), quotas, policies.limits(), terms))
                .orElse(null);
        RankedReservations ranked = policies.fairShare() == null ? null : new RankedReservations(model, book);
        queuePlanner = new QueuePlanner(model, book, quotas, waiters, ranked);
        improver = new SlotImprover(model, book, ranked == null ? QueueOrder.FCFS : policies.order(), trials);
        Stream.of(trials, improver, ranked, policies.limits() == Limits.NONE ? null : waiters)
                .filter(Objects::nonNull)
                .forEach(book.followers()::add);
    }

    /** Moves reservations up, and lets runs that were cut short go on. */
    public void useFreedRoom() {
        improver.improve();
    }

    public void serve() {
        improver.catchUp();
        tasks.map(table.now());
        queuePlanner.planQueue();
        if (trials != null) {
            trials.grant();
        }
    }

    /** Only reservations and backfilling. */
    public void planQueue() {
        queuePlanner.planQueue();
    }

    public void limitsChanged() {
        waiters.limitsChanged();
    }
}
