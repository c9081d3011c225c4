package haizea.core.scheduling;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import org.jspecify.annotations.Nullable;

/** Decides when: proposes a lease's next slot, or another end for its current one. It reserves nothing. */
final class SlotPlanner {
    private final SlotTable table;
    private final SchedulerSettings settings;
    private final Overheads overheads;
    private final Gangs gangs;
    private final HostPicker picker;

    SlotPlanner(SlotTable table, SchedulerSettings settings, Overheads overheads, Gangs gangs) {
        this.table = table;
        this.settings = settings;
        this.overheads = overheads;
        this.gangs = gangs;
        this.picker = new HostPicker(table, settings.policies().hostSelection());
    }

    /** How long the hosts are held by a run to the lease's end, not counting a resumption. */
    long secondsToFinish(Lease lease) {
        return lease.remainingSeconds()
                + overheads.shutdown(lease.request().nodes().count());
    }

    /** No slot for the lease is shorter than this. */
    long leastWindow(Lease lease, Gang gang) {
        long resume = lease.isSuspended() ? gang.leastResume() : 0;
        long whole = resume + secondsToFinish(lease);
        return settings.maySuspend(lease.request())
                ? Math.min(whole, settings.gapThreshold().seconds(resume + gang.leastSuspend()))
                : whole;
    }

    /** The lease's whole duration from exactly this time. */
    @Nullable
    Slot exactly(Lease lease, long start) {
        Search search = new Search(lease, false, false);
        return table.site().freeUntil(search.gang.total(), start) < start + search.leastWindow
                ? null
                : search.whole(start);
    }

    /** The first slot whose work, a migration included, begins from {@code from} up to {@code latest}. */
    @Nullable
    Slot earliest(Lease lease, long from, long latest, boolean maySplit) {
        Slot unmoved = new Search(lease, maySplit, false).earliest(from, latest, NEVER);
        if (!lease.isSuspended() || settings.migration() == SchedulerSettings.Migration.NO) {
            return unmoved;
        }
        Slot moved =
                new Search(lease, maySplit, true).earliest(from, latest, unmoved == null ? NEVER : unmoved.start());
        return moved != null ? moved : unmoved;
    }

    /** The best way for a lease that is on its hosts, with work left, to be off them at {@code end}. */
    Slot leavingBy(Lease lease, long end) {
        Slot slot = withWholeResumption(lease);
        long finish = slot.runStart() + lease.remainingSeconds();
        long shutdown = overheads.shutdown(slot.placement().vms());
        if (finish + shutdown <= end) {
            return slot.endingWith(Slot.Ending.FINISH, finish, finish + shutdown);
        }
        if (settings.maySuspend(lease.request())) {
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

    /** The same slot, as much longer as its hosts now allow; null if they do not. */
    @Nullable
    Slot extended(Lease lease) {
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

    /** One search for one lease. A suspended lease is searched for twice: where it is, and moving. */
    private final class Search {
        private final Lease lease;
        private final Gang gang;
        private final boolean maySplit;
        private final @Nullable Placement savedOn;
        private final @Nullable Placement pinnedTo;
        private final long leastResume;
        private final long leastWindow;

        Search(Lease lease, boolean maySplit, boolean moving) {
            this.lease = lease;
            this.gang = gangs.of(lease.request());
            this.maySplit = maySplit && settings.maySuspend(lease.request());
            savedOn = lease.progress().savedOn();
            pinnedTo = moving ? null : savedOn;
            leastResume = savedOn == null ? 0 : gang.leastResume();
            leastWindow = maySplit ? leastWindow(lease, gang) : leastResume + secondsToFinish(lease);
        }

        @Nullable
        Slot earliest(long from, long latest, long before) {
            long migration = savedOn != null && pinnedTo == null ? gang.leastMigrate() : 0;
            long start = from + migration;
            while (true) {
                long last = Math.min(latest == NEVER ? NEVER : latest + migration, before - 1);
                start = table.site().earliest(gang.total(), start, last, leastWindow);
                if (start == NEVER) {
                    return null;
                }
                Slot slot = whole(start);
                if (slot == null && maySplit) {
                    slot = part(start);
                }
                if (slot == null) {
                    start = start == last ? NEVER : nextWorthTrying(start, last);
                } else if (slot.migrationStart() < from) {
                    migration = slot.start() - slot.migrationStart();
                    start = from + migration;
                } else {
                    return slot;
                }
            }
        }

        private long nextWorthTrying(long failed, long last) {
            long next = failed;
            if (pinnedTo != null) {
                next = table.hosts().earliestFit(pinnedTo, failed, last, leastWindow);
            } else {
                for (int i = 0; i < gang.groups().size() && next != NEVER; i++) {
                    next = table.hosts().earliestFit(gang.groups().get(i), next, last, leastWindow);
                }
            }
            return next > failed ? next : table.hosts().changeAfter(failed);
        }

        @Nullable
        Slot whole(long start) {
            // Resuming takes longer on shared hosts, which is known only once they are chosen.
            for (long resume = leastResume; ; ) {
                Placement placement = place(new Interval(start, start + resume + secondsToFinish(lease)));
                if (placement == null) {
                    return null;
                }
                long needed = resumeOn(placement);
                if (needed <= resume) {
                    long runEnd = start + needed + lease.remainingSeconds();
                    long end = start + needed + secondsToFinish(lease);
                    return slot(placement, start, needed, runEnd, end, Slot.Ending.FINISH);
                }
                resume = needed;
            }
        }

        private @Nullable Slot part(long start) {
            long end = longestGapEnd(start);
            if (end - start < leastWindow) {
                return null;
            }
            Placement placement = place(new Interval(start, end));
            if (placement == null) {
                return null;
            }
            long resume = resumeOn(placement);
            long suspend = overheads.suspend(placement);
            long runEnd = Math.min(end - suspend, start + resume + lease.remainingSeconds() - 1);
            if (end - start < settings.gapThreshold().seconds(resume + suspend) || runEnd <= start + resume) {
                return null;
            }
            return slot(placement, start, resume, runEnd, runEnd + suspend, Slot.Ending.SUSPEND);
        }

        private long longestGapEnd(long start) {
            long end = Math.min(
                    start + leastResume + secondsToFinish(lease), table.site().freeUntil(gang.total(), start));
            if (pinnedTo != null) {
                return table.hosts().freeUntil(pinnedTo, new Interval(start, end));
            }
            for (int i = 0; i < gang.groups().size() && end > start; i++) {
                end = table.hosts().freeUntil(gang.groups().get(i), new Interval(start, end));
            }
            return end;
        }

        private @Nullable Placement place(Interval window) {
            if (pinnedTo != null) {
                return table.hosts().freeUntil(pinnedTo, window) == window.end() ? pinnedTo : null;
            }
            if (maySplit && table.site().freeUntil(gang.total(), window.start()) < window.end()) {
                return null;
            }
            return savedOn == null
                    ? picker.pick(lease.request(), gang.groups(), window)
                    : picker.pickNear(savedOn, lease.request(), gang.groups(), window);
        }

        private long resumeOn(Placement placement) {
            return savedOn == null ? 0 : overheads.resume(placement);
        }

        private Slot slot(Placement placement, long start, long resume, long runEnd, long end, Slot.Ending ending) {
            long migration = savedOn == null || pinnedTo != null ? 0 : overheads.migrate(savedOn, placement);
            return new Slot(placement, start - migration, start, start + resume, runEnd, end, ending);
        }
    }
}
