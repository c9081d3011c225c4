package haizea.core.scheduling;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Outcome;
import haizea.core.lease.Site;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import haizea.core.scheduling.repair.Corrections;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.scheduling.state.LeaseBook;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The engine that the simulator and the server drive. Its driver owns the clock, and at each instant calls, in this
 * order: {@link #advanceTo}, {@link #endEarly}, {@link #submit} and {@link #cancel}, then {@link #settle}. All that
 * follows is reported to the listener. The same calls always give the same changes. Not thread-safe.
 *
 * <p>An exception from a policy that is asked about a question, a submission or a change leaves all as it was. After
 * any other exception, {@link #restore} the leases in a new scheduler.
 */
public final class Scheduler {
    private final SchedulerWiring parts;
    private final LeaseBook book;
    private final EventLoop loop;

    public Scheduler(Site site, SchedulerSettings settings, long now, LeaseListener listener) {
        parts = new SchedulerWiring(site, settings, now, listener);
        book = parts.book;
        loop = parts.loop;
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
        parts.intake.continueAfter(leases);
        loop.roomMayBeFree();
        return parts.recovery.restore(leases, storedAt, cameUp);
    }

    public long now() {
        return loop.now();
    }

    /** When something next happens by itself, or {@link Interval#NEVER}. */
    public long nextEvent() {
        return loop.nextEvent();
    }

    /** Does all that is due before the time, and makes it the present. */
    public void advanceTo(long time) {
        loop.advanceTo(time);
    }

    /** Does what is due now, then serves the queue. */
    public void settle() {
        loop.settle();
    }

    /** Decides on a new lease, or queues it, and returns it as it then stands. */
    public Lease submit(LeaseRequest request) {
        return submitAll(List.of(request), false).get(0);
    }

    /**
     * Decides on each request in turn, in one plan, and returns the decisions. If all are needed and any is rejected,
     * none of them is made, and the listener hears nothing.
     */
    public List<Lease> submitAll(List<LeaseRequest> requests, boolean needsAll) {
        loop.runDueEvents();
        return parts.intake.submit(requests, needsAll);
    }

    /**
     * Makes an unfinished lease ask for something else, of the same type. Returns why not, if it is refused. The change
     * is given the request without its override, which lasts only while the lease asks for no more.
     */
    public Optional<Outcome> change(int id, UnaryOperator<LeaseRequest> change) {
        prepareToReplan();
        return parts.updater.change(id, change);
    }

    /** A running lease's VMs have ended by themselves. Tells whether there was such a lease. */
    public boolean endEarly(int id) {
        return freesRoom(parts.updater.endEarly(id));
    }

    /** Cancels a lease in any state. Its VMs keep their hosts while they shut down. Tells whether there was one. */
    public boolean cancel(int id) {
        return end(id, Outcome.CANCELLED);
    }

    /** As {@link #cancel}, with another outcome. */
    public boolean end(int id, Outcome outcome) {
        return freesRoom(parts.updater.end(id, outcome));
    }

    /** For questions, which change nothing. */
    public Forecaster forecast() {
        return parts.forecaster;
    }

    /** For one change to the hosts' maintenance, made at once. What is stored comes before {@link #restore}. */
    public MaintenancePlanner maintain() {
        prepareToReplan();
        return parts.maintenance;
    }

    /** For one correction, made at once. */
    public Corrections correct() {
        prepareToReplan();
        return parts.corrections;
    }

    /** The CPU that a running lease's VMs use, in percent of a core: a figure for each, or one for all. */
    public void reportLoad(int id, double[] percent) {
        parts.hostReports.load(id, percent);
    }

    /** A host has failed, with all that ran on it, or is back. */
    public void reportHost(int host, boolean isUp) {
        if (isUp != parts.hostReports.isUp(host)) {
            prepareToReplan();
            parts.hostReports.setUp(host, isUp);
        }
    }

    /** How each real host stands. Leases that have not begun leave the hosts that have closed. */
    public void reportHosts(List<HostCondition> latest) {
        if (freesRoom(parts.hostReports.update(latest))) {
            for (int host = 0; host < latest.size(); host++) {
                reportHost(host, latest.get(host).status() != HostCondition.Status.FAILED);
            }
        }
    }

    /** From now on, plans keep to these rules. The first come before {@link #restore}. */
    public void setHostRules(HostRules rules) {
        parts.hostReports.setRules(rules);
        loop.roomMayBeFree();
    }

    /** The settings' limits give other answers from now on. Leases that were accepted stay so. */
    public void limitsChanged() {
        parts.bestEffort.limitsChanged();
        loop.roomMayBeFree();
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
        return book.queue().inOrder().toList();
    }

    public int queueLength() {
        return book.queue().size();
    }

    private void prepareToReplan() {
        loop.runDueEvents();
        loop.roomMayBeFree();
    }

    private boolean freesRoom(boolean anyChanged) {
        if (anyChanged) {
            loop.roomMayBeFree();
        }
        return anyChanged;
    }
}
