package haizea.server.hosts;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.hosts.HostRules;
import haizea.enactment.Supervisor;
import haizea.enactment.model.SiteView;
import haizea.server.engine.Enactor;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Passes stored changes to the supervisor, and its view of the hosts to the scheduler. */
public final class RealEnactor implements Enactor {
    private final Supervisor supervisor;
    private final Executor inbox;
    private final UnaryOperator<Site> withLimits;
    private Site site;
    private int schedulersHosts;
    private @Nullable SiteView reported;

    /** The supervisor must have a site. */
    public RealEnactor(Supervisor supervisor, Executor inbox, UnaryOperator<Site> withLimits) {
        this.supervisor = supervisor;
        this.inbox = inbox;
        this.withLimits = withLimits;
        site = withLimits.apply(new Site(view().hosts()));
    }

    private SiteView view() {
        return requireNonNull(supervisor.site());
    }

    @Override
    public Site site() {
        Nodes hosts = view().hosts();
        if (!hosts.equals(site.hosts())) {
            site = withLimits.apply(new Site(hosts));
        }
        return site;
    }

    @Override
    public Lease adapt(Lease stored, Site current) {
        return current.inItsTerms(stored);
    }

    @Override
    public LeaseListener begin(Site current, long now) {
        schedulersHosts = current.hosts().count();
        reported = null;
        return (before, after, time) -> {};
    }

    @Override
    public HostRules rules() {
        return view().rules();
    }

    @Override
    public boolean cameUp(Lease lease) {
        return supervisor.cameUp(lease);
    }

    @Override
    public boolean confirmsRuns(Lease lease) {
        return supervisor.hasVms(lease);
    }

    @Override
    public long nextEvent() {
        return NEVER;
    }

    @Override
    public void report(Scheduler scheduler) {
        SiteView view = view();
        if (!view.equals(reported)) {
            reported = view;
            scheduler.setHostRules(view.rules());
            scheduler.reportHosts(view.conditions().subList(0, schedulersHosts));
        }
    }

    @Override
    public void stored(List<Change> changes) {
        if (!changes.isEmpty()) {
            inbox.execute(() -> changes.forEach(change -> supervisor.leaseChanged(change.before(), change.after())));
        }
    }

    @Override
    public List<Host> hosts() {
        SiteView view = view();
        return IntStream.range(0, view.names().size())
                .mapToObj(number -> new Host(
                        view.names().get(number),
                        view.hosts().sets().get(number).each(),
                        view.conditions().get(number),
                        view.problems().get(number)))
                .toList();
    }
}
