package haizea.core.scheduling;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Outcome;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.core.policy.Limits;
import haizea.core.policy.Policies;
import haizea.core.policy.QueueOrder;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.besteffort.QueuePlanner;
import haizea.core.scheduling.besteffort.SlotImprover;
import haizea.core.scheduling.besteffort.TrialRuns;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.images.ImageCaches;
import haizea.core.scheduling.images.ImageTransferPlanner;
import haizea.core.scheduling.images.TransferSchedule;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.limits.Pricer;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.preemption.Preemptor;
import haizea.core.scheduling.repair.Balancer;
import haizea.core.scheduling.repair.Corrections;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.core.scheduling.repair.Recovery;
import haizea.core.scheduling.repair.Relocator;
import haizea.core.scheduling.reservation.DeadlinePlanner;
import haizea.core.scheduling.reservation.Replanner;
import haizea.core.scheduling.reservation.ReservationPlanner;
import haizea.core.scheduling.reservation.TransferCompactor;
import haizea.core.scheduling.search.Gangs;
import haizea.core.scheduling.search.HostPicker;
import haizea.core.scheduling.search.HostRanking;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.search.SlotSearch;
import haizea.core.scheduling.search.TaskBindings;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.core.scheduling.state.ShapeQueues;
import haizea.core.scheduling.state.WaitQueue;
import haizea.slottable.SlotTable;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The engine that the simulator and the server drive. Its driver owns the clock, and at each instant calls, in this
 * order: {@link #advanceTo}, {@link #endEarly}, {@link #submit} and {@link #cancel}, then {@link #settle}. All that
 * follows is reported to the listener. The same calls always give the same changes. Not thread-safe.
 */
public final class Scheduler {
    private final SlotTable table;
    private final Overheads overheads;
    private final Gangs gangs;
    private final WaitQueue queue;
    private final LeaseBook book;
    private final QueuePlanner queuePlanner;
    private final SlotImprover improver;
    private final @Nullable TrialRuns trials;
    private final DeadlinePlanner deadlinePlanner;
    private final AdmissionController admission;
    private final LeaseUpdater updater;
    private final Forecaster forecaster;
    private final MaintenancePlanner maintenancePlanner;
    private final Pricer pricer;
    private final Quotas quotas;

    private final TaskBindings tasks;
    private final Relocator relocator;
    private final Balancer balancer;
    private final LeaseListener listener;
    private final Recovery recovery;
    private final HostStates hosts;
    private final Corrections corrections;
    private final Map<Integer, HostCondition> conditions = new HashMap<>();
    private long arrivals;
    private boolean roomFreed;

    public Scheduler(Site site, SchedulerSettings settings, long now, LeaseListener listener) {
        table = new SlotTable(site.hostGroups(), now);
        overheads = new Overheads(site, settings);

        hosts = new HostStates(table, site, settings);
        TransferSchedule transfers = new TransferSchedule();
        ImageCaches caches = new ImageCaches(settings.images());
        PlacementModule module = settings.placement().module();
        SiteLoad load = new SiteLoad(site, settings.placement().windowSeconds());
        HostRanking ranking = new HostRanking(module, load, settings.images(), caches);
        gangs = new Gangs(site, overheads, ranking);
        tasks = new TaskBindings(settings.placement(), table, site, gangs, load);
        ImageTransferPlanner transferPlanner = new ImageTransferPlanner(table, settings, transfers, caches);
        SlotPlanner planner = new SlotPlanner(
                new SlotSearch.Tools(
                        table, settings, overheads, new HostPicker(table, ranking), transferPlanner, hosts),
                gangs,
                tasks);
        Policies policies = settings.policies();
        quotas = new Quotas(policies.limits());
        queue = new WaitQueue(new ShapeQueues(gangs, planner), policies.order());
        book = new LeaseBook(table, transfers, queue, listener);
        trials = policies.order()
                .trials()
                .map(terms -> new TrialRuns(table, book, planner, quotas, terms))
                .orElse(null);
        if (trials != null) {
            book.followers().add(trials);
        }
        queuePlanner = new QueuePlanner(table, book, queue, planner, quotas, settings.futureReservations());
        improver = new SlotImprover(table, book, planner, quotas, new ShapeQueues(gangs, planner), trials);
        Preemptor preemptor = new Preemptor(table, book, planner, policies);
        Replanner replanner = new Replanner(table, book, planner, preemptor, ranking, settings);
        ReservationPlanner reservationPlanner = new ReservationPlanner(
                site, table, planner, preemptor, replanner, new TransferCompactor(table, transfers, book));
        deadlinePlanner = new DeadlinePlanner(table, book, planner, preemptor, replanner, settings);
        relocator = new Relocator(table, book, planner, reservationPlanner, deadlinePlanner, module.watchesLoad());
        balancer = new Balancer(settings, table, book, overheads, load, hosts);
        corrections = new Corrections(table, book, hosts, relocator, queuePlanner);
        admission = new AdmissionController(
                table, policies.admission(), gangs, quotas, reservationPlanner, deadlinePlanner);
        updater = new LeaseUpdater(table, book, planner, preemptor, admission, deadlinePlanner, quotas);
        forecaster = new Forecaster(table, book, queue, planner, preemptor, admission, quotas);
        maintenancePlanner = new MaintenancePlanner(table, book, planner, preemptor, relocator, deadlinePlanner);
        book.followers().add(improver);
        follow(settings.images().transferred(), caches);
        follow(!policies.order().equals(QueueOrder.FCFS), policies.order());
        follow(!policies.limits().equals(Limits.NONE), quotas);
        follow(module.watchesLoad() || tasks.isInUse(), load, module, tasks, balancer);
        this.listener = listener;
        pricer = new Pricer(policies.pricing(), overheads);
        recovery = new Recovery(table, book, gangs, reservationPlanner, deadlinePlanner, listener);
    }

    private void follow(boolean areInUse, LeaseListener... parts) {
        if (areInUse) {
            book.followers().addAll(List.of(parts));
        }
    }

    /**
     * Takes over the unfinished leases of an earlier scheduler, before any other call. Time may have passed or gone
     * back since {@code storedAt}, and the site may differ. Returns, by id, what that did to leases beyond their plans.
     */
    public SortedMap<Integer, String> restore(Collection<Lease> leases, long storedAt) {
        return restore(leases, storedAt, lease -> true);
    }

    /** For real hosts, where the VMs of a run that is over may never have come up. */
    public SortedMap<Integer, String> restore(Collection<Lease> leases, long storedAt, Predicate<Lease> cameUp) {
        for (Lease lease : leases) {
            arrivals = Math.max(arrivals, lease.arrival() + 1);
        }
        roomFreed = true;
        return recovery.restore(leases, storedAt, cameUp);
    }

    public long now() {
        return table.now();
    }

    /** When something next happens by itself, or {@link Interval#NEVER}. */
    public long nextEvent() {
        return Math.min(Math.min(book.events().nextTime(), hosts.nextReopening()), balancer.nextDecision());
    }

    /** Does all that is due before the time, and makes it the present. */
    public void advanceTo(long time) {
        while (nextEvent() < time) {
            table.advanceTo(nextEvent());
            settle();
        }
        table.advanceTo(time);
    }

    /** Decides on a new lease, or queues it, and returns it as it then stands. */
    public Lease submit(LeaseRequest request) {
        if (book.find(request.id()) != null) {
            throw new IllegalArgumentException("There is already a lease " + request.id());
        }
        runDueEvents();
        Lease lease = Lease.submitted(request, arrivals++);
        Draft draft = book.draft();
        Lease decided = admission.decide(draft, lease, 0);
        if (decided.stage() != Stage.FINISHED) {
            decided = pricer.offer(lease, decided, draft);
        }
        if (decided.stage() == Stage.FINISHED) {
            draft.discard();
        }
        roomFreed |= draft.mark() > 1;
        draft.replace(draft.latest(lease), decided);
        book.commit(draft);
        return decided;
    }

    /** Makes an unfinished lease ask for something else, of the same type. Returns why not, if it is refused. */
    public Optional<Outcome> change(int id, UnaryOperator<LeaseRequest> change) {
        runDueEvents();
        Lease lease = book.find(id);
        if (lease == null || lease.outcome() != null || Lifecycle.isEnding(lease)) {
            return Optional.of(Outcome.rejected(ReasonCode.WRONG_STATE.because("it has finished")));
        }
        LeaseRequest wanted = change.apply(lease.request());
        roomFreed = true;
        return wanted.equals(lease.request()) ? Optional.empty() : updater.change(lease, wanted);
    }

    /** For questions, which change nothing. */
    public Forecaster forecast() {
        return forecaster;
    }

    /** For one change to the hosts' maintenance, made at once. What is stored comes before {@link #restore}. */
    public MaintenancePlanner maintain() {
        runDueEvents();
        roomFreed = true;
        return maintenancePlanner;
    }

    /** A running lease's VMs have ended by themselves. Tells whether there was such a lease. */
    public boolean endEarly(int id) {
        Lease lease = book.find(id);
        if (lease == null || lease.stage() != Stage.RUNNING) {
            return false;
        }
        book.commit(lease, Lifecycle.stopped(lease, Slot.Ending.FINISH, now(), now()));
        roomFreed = true;
        return true;
    }

    /** Cancels a lease in any state. Its VMs keep their hosts while they shut down. Tells whether there was one. */
    public boolean cancel(int id) {
        return end(id, Outcome.CANCELLED);
    }

    /** As {@link #cancel}, with another outcome. */
    public boolean end(int id, Outcome outcome) {
        Lease lease = book.find(id);
        if (lease == null || lease.outcome() != null) {
            return false;
        }
        if (lease.stage().occupiesHosts()) {
            long end = Math.min(
                    lease.slot().end(),
                    now() + overheads.shutdown(lease.slot().placement().vms()));
            book.commit(
                    lease,
                    Lifecycle.stopped(lease, Slot.Ending.ABORT, now(), end).with(outcome));
        } else {
            book.commit(lease, lease.finished(outcome));
        }
        roomFreed = true;
        return true;
    }

    /** The CPU that a running lease's VMs use, in percent of a core: a figure for each, or one for all. */
    public void reportLoad(int id, double[] percent) {
        book.followers().forEach(follower -> follower.loadReported(id, percent, now()));
        listener.loadReported(id, percent, now());
    }

    /** A host has failed, with all that ran on it, or is back. */
    public void reportHost(int host, boolean isUp) {
        if (isUp != hosts.isDown(host)) {
            return;
        }
        runDueEvents();
        announce(host, isUp);
        if (isUp) {
            hosts.setDown(host, false);
        } else {
            relocator.hostFailed(host);
        }
        roomFreed = true;
    }

    /** From now on, plans keep to these rules. The first come before {@link #restore}. */
    public void setHostRules(HostRules rules) {
        hosts.setHostRules(rules);
        roomFreed = true;
    }

    /** The settings' {@link Limits} give other answers from now on. Leases that were accepted stay so. */
    public void limitsChanged() {
        quotas.recount(book.leases(), now());
        roomFreed = true;
    }
    /** How each real host stands. Leases that have not begun leave the hosts that have closed. */
    public void reportHosts(List<HostCondition> latest) {
        boolean anyChanged = false;
        for (int host = 0; host < latest.size(); host++) {
            HostCondition is = latest.get(host);
            HostCondition was = requireNonNullElse(conditions.put(host, is), HostCondition.IDLE);
            if (!is.equals(was)) {
                anyChanged = true;
                overheads.learn(host, is);
                hosts.setForeignUse(host, is.foreign());
                hosts.setWithdrawn(host, is.status() != HostCondition.Status.OPEN);
                boolean unreachable = is.status() == HostCondition.Status.UNREACHABLE;
                if (unreachable != (was.status() == HostCondition.Status.UNREACHABLE)) {
                    announce(host, !unreachable);
                }
            }
        }
        if (anyChanged) {
            relocator.leaveUnfitHosts();
            for (int host = 0; host < latest.size(); host++) {
                reportHost(host, latest.get(host).status() != HostCondition.Status.FAILED);
            }
            roomFreed = true;
        }
    }

    /** For one correction, made at once. */
    public Corrections correct() {
        runDueEvents();
        roomFreed = true;
        return corrections;
    }

    private void announce(int host, boolean isUp) {
        book.followers().forEach(follower -> follower.hostChanged(host, isUp, now()));
        listener.hostChanged(host, isUp, now());
    }

    /** Does what is due now, then serves the queue. */
    public void settle() {
        do {
            runDueEvents();
            if (roomFreed) {
                roomFreed = false;
                hosts.holdForeignUse();
                deadlinePlanner.moveUp();
                improver.improve();
            }
            improver.catchUp();
            tasks.map(now());
            queuePlanner.planQueue();
            if (trials != null) {
                trials.grant();
            }
            balancer.balance();
        } while (nextEvent() <= now());
    }

    /** The lease, unless it has finished. */
    public Optional<Lease> find(int id) {
        return Optional.ofNullable(book.find(id));
    }

    public int unfinishedCount() {
        return book.size();
    }

    /** The unfinished leases in order of arrival. */
    public List<Lease> unfinished() {
        return book.leases().sorted(Comparator.comparingLong(Lease::arrival)).toList();
    }

    /** The leases that wait without a reservation, in order. */
    public List<Lease> queue() {
        return queue.inOrder().toList();
    }

    public int queueLength() {
        return queue.size();
    }

    private void runDueEvents() {
        while (book.events().nextTime() <= now()) {
            Lease lease = book.events().next();
            boolean begins = lease.stage() == Stage.PLANNED
                    && lease.nextStageAt() == now()
                    && lease.state() != LeaseState.PREPARING
                    && lease.state() != LeaseState.SCHEDULED;
            roomFreed |= lease.move() != null;
            if (!begins || relocator.clearToStart(lease)) {
                book.step(lease, Lifecycle.step(lease));
            }
        }
    }
}
