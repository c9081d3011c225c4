package haizea.core.scheduling.search;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.images.ImageTransferPlanner;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One search for one lease's next slot: either on given hosts, or on any. */
public final class SlotSearch {
    /** What searches share. */
    public record Tools(
            SlotTable table,
            SchedulerSettings settings,
            Overheads overheads,
            HostPicker picker,
            ImageTransferPlanner transferPlanner,
            HostStates hosts) {}

    private final Tools tools;
    private final SlotTable table;
    private final Lease lease;
    private final Gang gang;
    private final boolean maySplit;
    private final @Nullable Placement savedOn;
    private final @Nullable Placement pinnedTo;
    private final @Nullable BitSet allowed;
    private final long leastResume;
    private final long secondsToFinish;
    private final long leastWindow;

    SlotSearch(Tools tools, Lease lease, Gang gang, boolean maySplit, @Nullable Placement pinnedTo) {
        this.tools = tools;
        this.table = tools.table;
        this.lease = lease;
        this.gang = gang;
        this.maySplit = maySplit && tools.hosts.maySuspend(lease.request());
        allowed = tools.hosts.rules().hostsFor(lease);
        this.pinnedTo = pinnedTo;
        savedOn = lease.progress().savedOn();
        leastResume = savedOn == null ? 0 : gang.leastResume();
        secondsToFinish = tools.overheads.secondsToFinish(lease);
        long gap = this.maySplit ? tools.settings.gapThreshold().seconds(leastResume + gang.leastSuspend()) : NEVER;
        leastWindow = Math.min(leastResume + secondsToFinish, gap);
    }

    /** No slot that this search finds is shorter. */
    long leastWindow() {
        return leastWindow;
    }

    /**
     * The first slot that starts before {@code before} and whose work begins from {@code from} up to {@code latest}. A
     * migration counts as work, and a slot may start after {@code latest} just as its image arrives.
     */
    @Nullable
    Slot earliest(long from, long latest, long before) {
        if (allowed != null && (pinnedTo == null ? allowed.isEmpty() : !HostStates.allows(allowed, pinnedTo))) {
            return null;
        }
        long migration =
                savedOn != null && pinnedTo == null ? tools.overheads.leastMigrate(lease.request(), gang.groups()) : 0;
        long start = from + migration;
        long arrival = start;
        while (true) {
            long last = Math.min(
                    latest == NEVER ? NEVER : Math.max(latest + migration, arrival),
                    Math.min(before, Interval.HORIZON) - 1);
            start = table.site().earliest(gang.total(), start, last, leastWindow);
            if (start == NEVER) {
                return null;
            }
            Slot slot = at(start);
            if (slot == null) {
                start = start == last ? NEVER : nextWorthTrying(start, last);
            } else if (slot.migrationStart() < from) {
                migration = slot.start() - slot.migrationStart();
                start = from + migration;
            } else {
                arrival = imageArrival(slot);
                if (arrival <= start) {
                    return slot;
                }
                start = arrival;
            }
        }
    }

    /**
     * For a lease whose slot is in the table, from {@code start}: false if no search would find one from {@code from}
     * up to {@code latest}. It saves taking the slot out.
     */
    boolean mayStartBefore(long start, long from, long latest) {
        long last = Math.min(latest, start - 1);
        if (!table.site().mayStartBefore(gang.total(), from, last, start, leastWindow)) {
            return false;
        }
        if (pinnedTo == null && latest == NEVER) {
            // Asking all hosts about all times costs about as much as the search that it might save.
            return true;
        }
        // A slot either reaches the old start, from which the lease's own room helps, or ends before it.
        return (last + leastWindow > start && firstFit(last, last, start - last) != NEVER)
                || firstFit(from, Math.min(last, start - leastWindow), leastWindow) != NEVER;
    }

    private long imageArrival(Slot slot) {
        if (!tools.transferPlanner.areNeededBy(lease)) {
            return slot.start();
        }
        Delivery delivery = tools.transferPlanner.to(slot.placement(), lease, slot.start());
        return delivery != null
                ? delivery.end()
                : Math.max(slot.start() + 1, tools.transferPlanner.arrivalOn(slot.placement(), lease));
    }

    private long nextWorthTrying(long failed, long last) {
        long next = firstFit(failed, last, leastWindow);
        return next > failed ? next : table.hosts().changeAfter(failed);
    }

    /** Nothing fits for so long before this. Unlike VMs may still not fit together then. */
    private long firstFit(long from, long last, long seconds) {
        if (pinnedTo != null) {
            return table.hosts().earliestFit(pinnedTo, from, last, seconds);
        }
        long next = from;
        for (int i = 0; i < gang.groups().size() && next != NEVER; i++) {
            next = table.hosts().earliestFit(gang.groups().get(i), next, last, seconds);
        }
        return next;
    }

    /** A slot from exactly then, as far as the hosts go. */
    @Nullable
    Slot at(long start) {
        long siteFreeUntil = table.site().freeUntil(gang.total(), start);
        Slot slot = whole(start, siteFreeUntil);
        return slot == null && maySplit ? part(start, siteFreeUntil) : slot;
    }

    private @Nullable Slot whole(long start, long siteFreeUntil) {
        // Resuming takes longer on shared hosts, which is known only once they are chosen.
        for (long resume = leastResume; start + resume + secondsToFinish <= siteFreeUntil; ) {
            Placement placement = place(new Interval(start, start + resume + secondsToFinish));
            if (placement == null) {
                return null;
            }
            long needed = resumeOn(placement);
            if (needed <= resume) {
                long runStart = start + needed;
                return slot(
                        placement,
                        start,
                        runStart,
                        runStart + lease.remainingSeconds(),
                        runStart + secondsToFinish,
                        Slot.Ending.FINISH);
            }
            resume = needed;
        }
        return null;
    }

    private @Nullable Slot part(long start, long siteFreeUntil) {
        long end = longestGapEnd(new Interval(start, Math.min(start + leastResume + secondsToFinish, siteFreeUntil)));
        Placement placement = end - start < leastWindow ? null : place(new Interval(start, end));
        if (placement == null) {
            return null;
        }
        long resume = resumeOn(placement);
        long suspend = tools.overheads.suspend(placement);
        long runEnd = Math.min(end - suspend, start + resume + lease.remainingSeconds() - 1);
        if (end - start < tools.settings.gapThreshold().seconds(resume + suspend) || runEnd <= start + resume) {
            return null;
        }
        return slot(placement, start, start + resume, runEnd, runEnd + suspend, Slot.Ending.SUSPEND);
    }

    private long longestGapEnd(Interval bounds) {
        if (pinnedTo != null) {
            return table.hosts().freeUntil(pinnedTo, bounds);
        }
        long end = bounds.end();
        for (int i = 0; i < gang.groups().size() && end > bounds.start(); i++) {
            end = table.hosts().freeUntil(gang.groups().get(i), new Interval(bounds.start(), end), leastWindow);
        }
        return end;
    }

    private @Nullable Placement place(Interval window) {
        if (pinnedTo != null) {
            return table.hosts().freeUntil(pinnedTo, window) == window.end() && HostStates.allows(allowed, pinnedTo)
                    ? pinnedTo
                    : null;
        }
        HostPicker picker = tools.picker.among(allowed);
        return savedOn == null
                ? picker.pick(lease.request(), gang.groups(), window)
                : picker.pickNear(savedOn, lease.request(), gang.groups(), window, tools.hosts.rules());
    }

    private long resumeOn(Placement placement) {
        return savedOn == null ? 0 : tools.overheads.resume(placement);
    }

    private Slot slot(Placement placement, long start, long runStart, long runEnd, long end, Slot.Ending ending) {
        long migration =
                savedOn == null || pinnedTo != null ? 0 : tools.overheads.migrate(lease.request(), savedOn, placement);
        return new Slot(placement, start - migration, start, runStart, runEnd, end, ending);
    }
}
