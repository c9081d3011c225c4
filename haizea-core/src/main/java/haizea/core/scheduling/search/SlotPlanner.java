package haizea.core.scheduling.search;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.images.ImageTransferPlanner;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.slottable.Group;
import haizea.slottable.Interval;
import haizea.slottable.Obstacle;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides when: proposes a lease's next slot, or another end for its current one. It reserves nothing. */
public final class SlotPlanner {
    private final SlotTable table;
    private final SchedulerSettings settings;
    private final Overheads overheads;
    private final Gangs gangs;
    private final ImageTransferPlanner transferPlanner;
    private final SlotSearch.Tools tools;
    private final TaskBindings tasks;

    public SlotPlanner(SlotSearch.Tools tools, Gangs gangs, TaskBindings tasks) {
        this.tasks = tasks;
        this.tools = tools;
        this.gangs = gangs;
        table = tools.table();
        settings = tools.settings();
        overheads = tools.overheads();
        transferPlanner = tools.transferPlanner();
    }

    public HostStates hostStates() {
        return tools.hosts();
    }

    /** The host that a task mapper chose, while it is worth waiting for. */
    private @Nullable Placement boundTo(Lease lease) {
        Placement bound = tasks.hostOf(lease);
        return bound != null && tools.hosts().areWorthWaitingFor(lease, bound) ? bound : null;
    }

    public long secondsToFinish(Lease lease) {
        return overheads.secondsToFinish(lease);
    }

    public long shutdownSeconds(Lease lease) {
        return overheads.shutdown(lease.request().nodes().count());
    }

    public boolean backfills() {
        return settings.futureReservations() > 0;
    }

    /** How long like VMs could run from then, or never if nothing bounds it. */
    public long longestSeconds(Lease lease, long start) {
        long end = table.hosts()
                .freeUntil(gangs.of(lease.request()).groups().get(0), new Interval(start, Interval.HORIZON), 1);
        return end == Interval.HORIZON ? NEVER : Math.max(0, end - start - shutdownSeconds(lease));
    }

    /**
     * For a running lease of like VMs: its placement with the last VMs gone, or with more; null if there is no room.
     */
    @Nullable
    public Placement resized(Lease lease, LeaseRequest request) {
        List<Group> groups = gangs.of(request).groups();
        int had = lease.request().nodes().count();
        int[] hostOfVm = Arrays.copyOf(
                lease.slot().placement().hostOfEachVm(), request.nodes().count());
        if (hostOfVm.length > had) {
            Placement more = pickerFor(lease)
                    .pick(
                            request,
                            List.of(new Group(
                                    hostOfVm.length - had, groups.get(0).each())),
                            restOfSlot(lease));
            if (more == null) {
                return null;
            }
            System.arraycopy(more.hostOfEachVm(), 0, hostOfVm, had, more.vms());
        }
        return Placement.of(groups, hostOfVm);
    }

    /** For a running lease whose slot is out of the table: hosts for the rest of it, or null. */
    @Nullable
    public Placement movedLive(Lease lease) {
        return settings.migration() == SchedulerSettings.Migration.NO
                        || !tools.hosts().mayMoveAtAll(lease)
                ? null
                : pickerFor(lease)
                        .pickNear(
                                lease.slot().placement(),
                                lease.request(),
                                gangs.of(lease.request()).groups(),
                                restOfSlot(lease),
                                tools.hosts().rules());
    }

    private HostPicker pickerFor(Lease lease) {
        return tools.picker().among(tools.hosts().rules().hostsFor(lease));
    }

    private Interval restOfSlot(Lease lease) {
        return new Interval(table.now(), lease.slot().end());
    }

    public long linkSecondsAtMost(Lease lease) {
        return transferPlanner.secondsAtMost(lease);
    }

    public long imageArrivalAtLatest(Lease lease) {
        return transferPlanner.arrivalAtLatest(lease);
    }

    /** No slot for the lease is shorter than this. */
    public long leastWindow(Lease lease, Gang gang) {
        return new SlotSearch(tools, lease, gang, true, null).leastWindow();
    }

    public boolean mayGoAnywhere(Lease lease) {
        return !lease.isSuspended() || settings.migration() != SchedulerSettings.Migration.NO;
    }

    public long leastMigration(Lease lease) {
        return lease.isSuspended()
                ? overheads.leastMigrate(
                        lease.request(), gangs.of(lease.request()).groups())
                : 0;
    }

    /** What keeps a suspended lease from resuming now without a migration, if a host does. */
    @Nullable
    public Obstacle obstacleAtHome(Lease lease) {
        Placement home = lease.progress().savedOn();
        long seconds = leastWindow(lease, gangs.of(lease.request()));
        return home == null || tasks.hostOf(lease) != null
                ? null
                : table.hosts().obstacle(home, new Interval(table.now(), table.now() + seconds));
    }

    /** A quick look, for a planned lease. If it says no, {@link #earliest} would find no earlier slot. */
    public boolean mayStartSooner(Lease lease, long from, long latest, boolean maySplit) {
        Placement home = mayGoAnywhere(lease) ? null : lease.progress().savedOn();
        // A slot begins after the decision if VMs or an image have to travel first.
        boolean travels = leastMigration(lease) > 0 || transferPlanner.areNeededBy(lease);
        return new SlotSearch(tools, lease, gangs.of(lease.request()), maySplit, home)
                .mayStartBefore(lease.slot().start(), from, travels ? NEVER : latest);
    }

    /** Whether hosts have room for the whole lease from exactly this time, whatever becomes of its image. */
    public boolean hasHostsAt(Lease lease, long start) {
        return wholeAt(lease, start) != null;
    }

    /** The lease with all its remaining time in one slot from exactly then, or null. */
    @Nullable
    public Lease exactly(Lease lease, long start) {
        Slot slot = wholeAt(lease, start);
        if (slot == null || !transferPlanner.areNeededBy(lease)) {
            return slot == null ? null : lease.planned(slot);
        }
        Delivery delivery = delivery(lease, slot);
        return delivery == null || delivery.end() > start
                ? null
                : lease.planned(slot).with(delivery);
    }

    private @Nullable Slot wholeAt(Lease lease, long start) {
        return new SlotSearch(
                        tools,
                        lease,
                        gangs.of(lease.request()),
                        false,
                        lease.isSuspended() ? lease.progress().savedOn() : boundTo(lease))
                .at(start);
    }

    /** The first slot whose work, a migration or a transfer included, begins from {@code from} up to {@code latest}. */
    @Nullable
    public Slot earliest(Lease lease, long from, long latest, boolean maySplit) {
        Gang gang = gangs.of(lease.request());
        Placement bound = boundTo(lease);
        if (bound != null) {
            return new SlotSearch(tools, lease, gang, maySplit, bound).earliest(from, latest, NEVER);
        }
        boolean boots = transferPlanner.areNeededBy(lease);
        Delivery begun = boots ? lease.delivery() : null;
        Placement home = begun != null ? begun.placement() : lease.progress().savedOn();
        Slot atHome =
                home == null ? null : new SlotSearch(tools, lease, gang, maySplit, home).earliest(from, latest, NEVER);
        if (!mayGoAnywhere(lease)) {
            return atHome;
        }
        SlotSearch anywhere = new SlotSearch(tools, lease, gang, maySplit, null);
        long before = atHome == null ? NEVER : atHome.start();
        long arrival = boots ? Math.max(from, transferPlanner.soonestArrival(lease)) : from;
        Slot slot = arrival > from && transferPlanner.mayBeCached(lease)
                ? anywhere.earliest(from, Math.min(latest, arrival - 1), before)
                : null;
        if (slot == null) {
            slot = anywhere.earliest(arrival, Math.max(latest, arrival), before);
        }
        return slot != null ? slot : atHome;
    }

    /** The lease with a slot that {@link #earliest} has just proposed. */
    public Lease planned(Lease lease, Slot slot) {
        Delivery delivery = delivery(lease, slot);
        return delivery == null ? lease.planned(slot) : lease.planned(slot).with(delivery);
    }

    /** How the image comes for that slot; null if none needs to. */
    @Nullable
    Delivery delivery(Lease lease, Slot slot) {
        return transferPlanner.areNeededBy(lease) ? transferPlanner.to(slot.placement(), lease, slot.start()) : null;
    }

    /** The first time at which a lease could be off its hosts without losing work, or now if it never could. */
    public long soonestLeaving(Lease lease) {
        if (lease.stage() == Stage.SUSPENDING) {
            return lease.slot().end();
        }
        return lease.stage() == Stage.RUNNING && tools.hosts().maySuspend(lease.request())
                ? table.now() + overheads.suspend(lease.slot().placement())
                : table.now();
    }

    /** The best way for a lease that is on its hosts, with work left, to be off them at {@code end}. */
    public Slot leavingBy(Lease lease, long end) {
        Slot slot = withWholeResumption(lease);
        long finish = slot.runStart() + lease.remainingSeconds();
        long shutdown = overheads.shutdown(slot.placement().vms());
        if (finish + shutdown <= end) {
            return slot.endingWith(Slot.Ending.FINISH, finish, finish + shutdown);
        }
        if (tools.hosts().maySuspend(lease.request())) {
            long suspend = overheads.suspend(slot.placement());
            long runEnd = Math.min(end - suspend, finish - 1);
            if (runEnd >= Math.max(table.now(), slot.runStart())) {
                return slot.endingWith(Slot.Ending.SUSPEND, runEnd, runEnd + suspend);
            }
        }
        if (lease.stage() == Stage.RESUMING) {
            long leaving = Math.min(end, slot.runStart());
            return slot.endingWith(Slot.Ending.RETREAT, leaving, leaving);
        }
        long runEnd = Math.max(table.now(), Math.min(end - shutdown, finish - 1));
        return slot.endingWith(Slot.Ending.RESTART, runEnd, Math.min(end, runEnd + shutdown));
    }

    /** The slot with a suspension after so long a run, unless it would be over by then anyway. */
    public Slot suspendedAfter(Slot slot, long seconds) {
        long runEnd = slot.runStart() + seconds;
        long end = runEnd + overheads.suspend(slot.placement());
        return runEnd < slot.runEnd() && end <= slot.end() ? slot.endingWith(Slot.Ending.SUSPEND, runEnd, end) : slot;
    }

    /** The same slot, as much longer as its hosts now allow; null if they do not. */
    @Nullable
    public Slot extended(Lease lease) {
        Slot slot = lease.slot();
        long finish = Math.max(slot.end(), withWholeResumption(lease).runStart() + secondsToFinish(lease));
        long end = table.hosts().freeUntil(slot.placement(), new Interval(slot.end(), finish));
        return end > slot.end() ? leavingBy(lease, end) : null;
    }

    /** The beginning of the current slot, even if an earlier preemption planned to cut its resumption short. */
    private Slot withWholeResumption(Lease lease) {
        Slot slot = lease.slot();
        if (lease.stage() != Stage.RESUMING) {
            return slot;
        }
        long runStart = slot.start() + overheads.resume(slot.placement());
        return new Slot(
                slot.placement(), slot.migrationStart(), slot.start(), runStart, runStart, runStart, slot.ending());
    }
}
