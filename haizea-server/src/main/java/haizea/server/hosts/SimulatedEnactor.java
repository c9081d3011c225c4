package haizea.server.hosts;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.Site;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import haizea.core.simulation.SimulatedHosts;
import haizea.server.engine.Enactor;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Simulated hosts on the real clock. Their VMs do just what is planned. */
public final class SimulatedEnactor implements Enactor {
    private final Site site;
    private final SimulatedHosts.Faults faults;
    private @Nullable SimulatedHosts hosts;

    public SimulatedEnactor(Site site, SimulatedHosts.Faults faults) {
        this.site = site;
        this.faults = faults;
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public Lease adapt(Lease stored, Site sameSite) {
        return stored;
    }

    @Override
    public LeaseListener begin(Site sameSite, long now) {
        hosts = new SimulatedHosts(site, faults, now, lease -> NEVER);
        return hosts;
    }

    @Override
    public HostRules rules() {
        return HostRules.NONE;
    }

    @Override
    public boolean cameUp(Lease lease) {
        return true;
    }

    @Override
    public long nextEvent() {
        return requireNonNull(hosts).nextEvent();
    }

    @Override
    public void report(Scheduler scheduler) {
        requireNonNull(hosts).report(scheduler);
    }

    @Override
    public void stored(List<Change> changes) {}

    @Override
    public List<Host> hosts() {
        return new AbstractList<>() {
            @Override
            public Host get(int number) {
                return new Host("simul-" + (number + 1), site.capacity(number), HostCondition.IDLE, "");
            }

            @Override
            public int size() {
                return site.hosts().count();
            }
        };
    }
}
