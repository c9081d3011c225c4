package haizea.server.simulation.checks;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Progress;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.server.simulation.FaultInjector;
import haizea.server.simulation.Users;
import haizea.server.simulation.World;
import haizea.server.simulation.fakes.FakeHypervisor;
import haizea.server.store.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Each lease gets its time, when it was promised, in the plan and on the hosts. Anything less needs both a fault while
 * it lived and a report. A lease that is done has really run, whatever the faults.
 */
public final class PromisesKept extends Checker {
    /** What a fault leaves behind, such as a pause between tries, lasts no longer. */
    private static final long AFTERMATH_MILLIS = 90_000;

    /** For a guest's shutdown and the surveys, before each start of a VM. */
    private static final long USUAL_LATENESS = 8;

    private static final class Account {
        long since;
        int logFrom;

        long secondsDown;
        int starts;
        int[] hosts;
    }

    private final World world;
    private final Users users;
    private final FaultInjector faults;
    private final Map<Integer, Account> accounts = new HashMap<>();
    private final List<Runnable> verdicts = new ArrayList<>();
    private List<Lease> underWay = List.of();

    public PromisesKept(World world, Users users, FaultInjector faults) {
        this.world = world;
        this.users = users;
        this.faults = faults;
    }

    @Override
    void writing(Batch batch) {
        underWay = List.copyOf(batch.leases());
        for (Lease lease : batch.leases()) {
            accounts.computeIfAbsent(lease.id(), id -> {
                Account account = new Account();
                account.since = world.time.millis();
                account.logFrom = world.log.getBuffer().length();
                return account;
            });
        }
    }

    @Override
    void written(boolean isStored) {
        for (Lease lease : isStored ? underWay : List.<Lease>of()) {
            Account account = accounts.get(lease.id());
            int[] hosts =
                    lease.stage() == Stage.RUNNING ? lease.slot().placement().hostOfEachVm() : null;
            account.starts += hosts != null && !Arrays.equals(hosts, account.hosts) ? 1 : 0;
            account.hosts = hosts;
            if (lease.stage() == Stage.FINISHED) {
                boolean hadFault = faults.hasTroubledSince(account.since - AFTERMATH_MILLIS);
                verdicts.add(() -> judge(lease, account, hadFault));
            }
        }
    }

    @Override
    public void eachSecond() {
        for (Lease lease : world.store.snapshot().live().values()) {
            if (lease.stage() == Stage.RUNNING && world.config.hasRealHosts() && accounts.containsKey(lease.id())) {
                boolean isUp = IntStream.range(0, lease.request().nodes().count())
                        .allMatch(vm -> world.hosts
                                .hostOf(world.hosts.nameOf(lease.request(), vm))
                                .isPresent());
                accounts.get(lease.id()).secondsDown += isUp ? 0 : 1;
            }
        }
    }

    @Override
    public void atEnd() {
        verdicts.forEach(Runnable::run);
    }

    private void judge(Lease lease, Account account, boolean hadFault) {
        boolean wasRejected = lease.state() == LeaseState.REJECTED
                && lease.history().entries().size() == 1;
        if (wasRejected || users.givenUp.contains(lease.id()) || faults.endedByGuests.contains(lease.id())) {
            return;
        }
        String name = lease.type().label() + " lease " + lease.id();
        if (lease.state() == LeaseState.DONE && world.config.hasRealHosts()) {
            require(
                    world.hosts.runs.keySet().stream().anyMatch(vm -> FakeHypervisor.leaseOf(vm) == lease.id())
                            || isNamedInLog(lease),
                    () -> name + " is done, and never ran");
        }
        if (!isKeptInPlan(lease)) {
            require(hadFault, () -> name + " did not get its time, though nothing went wrong");
            require(isReported(lease, account), () -> name + " did not get its time, and nobody was told");
        } else if (account.secondsDown > USUAL_LATENESS * account.starts) {
            require(
                    hadFault,
                    () -> name + " lacked its VMs for " + account.secondsDown + " s, though nothing went wrong");
        }
    }

    private static boolean isKeptInPlan(Lease lease) {
        Timing asked = lease.request().timing();
        Progress got = lease.progress();
        return lease.state() == LeaseState.DONE
                && got.ranSeconds() == asked.duration()
                && switch (lease.type()) {
                    case ADVANCE_RESERVATION ->
                        got.firstStart() == asked.start() && got.lastEnd() == asked.start() + asked.duration();

                    case DEADLINE -> got.firstStart() >= asked.start() && got.lastEnd() <= asked.deadline();
                    case IMMEDIATE, BEST_EFFORT -> true;
                };
    }

    private boolean isNamedInLog(Lease lease) {
        return world.log.getBuffer().indexOf("Lease #" + lease.id() + " ") >= 0
                || world.log.getBuffer().indexOf("Lease #" + lease.id() + ":") >= 0;
    }

    private boolean isReported(Lease lease, Account account) {
        return (lease.state() == LeaseState.FAIL && !lease.outcome().reason().isEmpty())
                || isNamedInLog(lease)
                || world.log.getBuffer().indexOf("The clock has jumped", account.logFrom) >= 0
                || lease.history().entries().stream()
                        .anyMatch(entry -> entry.text().matches("Stopped, to start over|Started .* late|Cut short.*"));
    }
}
