package haizea.server.simulation.checks;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Timing;
import haizea.server.simulation.FaultInjector;
import haizea.server.simulation.Users;
import haizea.server.simulation.World;
import haizea.server.store.Batch;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** No history tells of a start that never was. No lease ends early as done but by its user's or guests' choice. */
public final class TruthTold extends Checker {
    private final World world;
    private final Users users;
    private final FaultInjector faults;
    private final Set<Integer> endedEarly = new TreeSet<>();

    public TruthTold(World world, Users users, FaultInjector faults) {
        this.world = world;
        this.users = users;
        this.faults = faults;
    }

    @Override
    void writing(Batch batch) {
        for (Lease lease : world.config.hasRealHosts() ? batch.leases() : List.<Lease>of()) {
            require(
                    lease.history().entries().stream()
                                    .noneMatch(entry -> entry.text().startsWith("Started"))
                            || world.hosts.runs.containsKey(world.hosts.nameOf(lease.request(), 0)),
                    () -> "lease " + lease.id() + " is said to have started, and has not");
            if (lease.state() == LeaseState.DONE && hasEndedEarly(lease)) {
                endedEarly.add(lease.id());
            }
        }
    }

    @Override
    public void atEnd() {
        endedEarly.forEach(id -> require(
                users.givenUp.contains(id) || faults.endedByGuests.contains(id),
                () -> "lease " + id + " was ended early as done"));
    }

    /** A step back of the clock moves a reservation that runs, so its end then says nothing. */
    private boolean hasEndedEarly(Lease lease) {
        Timing asked = lease.request().timing();
        return switch (lease.type()) {
            case ADVANCE_RESERVATION ->
                !faults.kinds.contains(FaultInjector.Fault.CLOCK_BACK)
                        && lease.progress().lastEnd() < asked.start() + asked.duration();
            case BEST_EFFORT, DEADLINE -> lease.progress().ranSeconds() < asked.duration();
            case IMMEDIATE -> false;
        };
    }
}
