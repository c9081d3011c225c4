package haizea.core.accounting;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import java.util.Collection;

/** The few figures that every run has, whatever its probes. */
@SuppressWarnings("EnumOrdinal") // The counts are only indexed by ordinal, and never stored.
public final class RunTotals implements Probe {
    private final long[][] leases = new long[LeaseType.values().length][LeaseState.values().length];
    private final long[] stagesEntered = new long[Stage.values().length];
    /** The most that the site has had. */
    private double siteCpu;

    private final long origin;
    private long latest;
    private long runningCpu;
    private double cpuSeconds;
    private long restarts;
    private long liveMigrations;
    private long waited;
    private double waitSum;
    private long longestWait;
    private double slowdownSum;

    public RunTotals(Site site, long origin) {
        this.siteCpu = (double) site.hosts().totalCpu();
        this.origin = origin;
        this.latest = origin;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        advanceTo(now);
        runningCpu += cpuChange(before, after);
        liveMigrations += LiveMove.completes(before, after) ? 1 : 0;
        if (before.stage() != after.stage()) {
            stagesEntered[after.stage().ordinal()]++;
            restarts += after.stage() == Stage.STOPPING && after.slot().ending() == Slot.Ending.RESTART ? 1 : 0;
        }
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        leases[lease.type().ordinal()][lease.state().ordinal()]++;
        if (Delays.counts(lease)) {
            waited++;
            waitSum += (double) Delays.waitSeconds(lease);
            longestWait = Math.max(longestWait, Delays.waitSeconds(lease));
            slowdownSum += Delays.slowdown(lease);
        }
    }

    @Override
    public void siteChanged(Site site, Collection<Lease> leases, long now) {
        siteCpu = Math.max(siteCpu, (double) site.hosts().totalCpu());
    }

    @Override
    public void runEnded(long now) {
        advanceTo(now);
    }

    private void advanceTo(long now) {
        cpuSeconds += (double) runningCpu * (double) (now - latest);
        latest = now;
    }

    /** How many leases were closed in this state. */
    public long count(LeaseType type, LeaseState state) {
        return leases[type.ordinal()][state.ordinal()];
    }

    public long count(LeaseState state) {
        long count = 0;
        for (long[] ofType : leases) {
            count += ofType[state.ordinal()];
        }
        return count;
    }

    public long timesEntered(Stage stage) {
        return stagesEntered[stage.ordinal()];
    }

    public long migrations() {
        return liveMigrations + timesEntered(Stage.MIGRATING);
    }

    public long restarts() {
        return restarts;
    }

    public long seconds() {
        return latest - origin;
    }

    /** Over the completed best-effort leases, as are the next two; not a number if there is none. */
    public double meanWaitSeconds() {
        return waitSum / (double) waited;
    }

    public double meanSlowdown() {
        return slowdownSum / (double) waited;
    }

    public long longestWaitSeconds() {
        return longestWait;
    }

    public double meanCpuUtilization() {
        return cpuSeconds == 0 ? 0 : cpuSeconds / siteCpu / (double) seconds();
    }

    /** By how much a change alters the CPU of running VMs. */
    public static long cpuChange(Lease before, Lease after) {
        return cpuOf(after) - cpuOf(before);
    }

    private static long cpuOf(Lease lease) {
        return lease.stage() == Stage.RUNNING ? lease.request().nodes().totalCpu() : 0;
    }
}
