package haizea.slottable;

import static haizea.slottable.Interval.NEVER;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Questions to the slot table about now or later. None of them changes what is reserved. */
public final class Availability {
    private final SlotTable table;
    private final HostRanges ranges;

    Availability(SlotTable table, HostRanges ranges) {
        this.table = table;
        this.ranges = ranges;
    }

    /** The hosts with room for the shape throughout the window, in order. The caller may change the list. */
    public List<Vacancy> vacancies(Resources shape, Interval window) {
        List<Vacancy> found = new ArrayList<>();
        ranges.forEachCandidate(
                shape, window.start(), range -> collect(found, range, range, ranges.end(range), shape, window));
        return found;
    }

    /** As {@link #vacancies}, among the hosts of a run and for its shape. */
    public List<Vacancy> vacanciesUnder(Run run, Interval window) {
        List<Vacancy> found = new ArrayList<>();
        for (int range = ranges.rangeOf(run.firstHost()); range < run.endHost(); range = ranges.end(range)) {
            int from = Math.max(range, run.firstHost());
            collect(found, range, from, Math.min(ranges.end(range), run.endHost()), run.shape(), window);
        }
        return found;
    }

    private void collect(List<Vacancy> found, int range, int from, int to, Resources shape, Interval window) {
        Vacancy vacancy = ranges.timeline(range).vacancy(shape, window, table.now(), from, to - from);
        if (vacancy != null) {
            found.add(vacancy);
        }
    }

    /** Until when, within the window, this very placement fits from the window's start. */
    public long freeUntil(Placement placement, Interval window) {
        long until = window.end();
        for (Run run : placement.footprint()) {
            for (int range = ranges.rangeOf(run.firstHost()); range < run.endHost(); range = ranges.end(range)) {
                until = ranges.timeline(range).holdsUntil(run.shape(), run.vmsPerHost(), window.start(), until);
                if (until == window.start()) {
                    return until;
                }
            }
        }
        return until;
    }

    /** Until when, within the window, the VMs fit from the window's start, on the hosts that stay free longest. */
    public long freeUntil(Group vms, Interval window) {
        Tally losses = new Tally();
        long[] spare = {-vms.count()};
        ranges.forEachCandidate(vms.each(), window.start(), range -> {
            Timeline timeline = ranges.timeline(range);
            long hosts = ranges.size(range);
            long time = window.start();
            int room = timeline.room(vms.each(), time, time + 1);
            spare[0] += hosts * room;
            while (room > 0) {
                time = timeline.holdsUntil(vms.each(), room, time, window.end());
                if (time == window.end()) {
                    break;
                }
                int left = timeline.room(vms.each(), time, time + 1);
                losses.add(time, hosts * (room - left));
                room = left;
            }
        });
        return spare[0] < 0 ? window.start() : Math.min(window.end(), losses.timeToReach(spare[0] + 1));
    }

    /** The first time from {@code from} up to {@code latest} at which this very placement fits, or never. */
    public long earliestFit(Placement placement, long from, long latest, long seconds) {
        long start = from;
        long checked;
        do {
            checked = start;
            for (Run run : placement.footprint()) {
                for (int range = ranges.rangeOf(run.firstHost()); range < run.endHost(); range = ranges.end(range)) {
                    start = ranges.timeline(range).earliest(run.shape(), run.vmsPerHost(), start, seconds);
                    if (start > latest || start == NEVER) {
                        return NEVER;
                    }
                }
            }
        } while (start != checked);
        return start;
    }

    /** The first time from {@code from} up to {@code latest} at which the VMs fit somewhere, or never. */
    public long earliestFit(Group vms, long from, long latest, long seconds) {
        Resources total = Group.total(List.of(vms));
        Outlook outlook = new Outlook();
        long start = from;
        while (start != NEVER) {
            start = table.site().earliest(total, start, latest, seconds);
            long hope = start == NEVER ? NEVER : firstHope(vms, start, seconds, outlook);
            if (hope == start) {
                break;
            }
            start = hope;
        }
        return start;
    }

    /** What one search has learnt of each range, in order: when it next has room for a VM, if it had none. */
    private static final class Outlook {
        long[] fullUntil = new long[16];
        int[] most = new int[16];
        int known;
    }

    /** {@code start} if the VMs fit then; otherwise a later time before which too few hosts gain room. */
    private long firstHope(Group vms, long start, long seconds, Outlook outlook) {
        Tally gains = new Tally();
        long missing = vms.count();
        for (int range = 0, n = 0; range < ranges.hosts() && missing > 0; range = ranges.end(range), n++) {
            Timeline timeline = ranges.timeline(range);
            long hosts = ranges.size(range);
            if (n == outlook.known) {
                if (n == outlook.most.length) {
                    outlook.most = Arrays.copyOf(outlook.most, 2 * n);
                    outlook.fullUntil = Arrays.copyOf(outlook.fullUntil, 2 * n);
                }
                outlook.most[n] = timeline.roomWhenEmpty(vms.each());
                outlook.fullUntil[outlook.known++] = start;
            }
            int most = outlook.most[n];
            if (outlook.fullUntil[n] > start) {
                gains.add(outlook.fullUntil[n], hosts * most);
                continue;
            }
            int room = timeline.room(vms.each(), start, start + seconds);
            missing -= hosts * room;
            if (room < most) {
                long more = timeline.earliest(vms.each(), room + 1, start, seconds);
                outlook.fullUntil[n] = room == 0 ? more : start;
                gains.add(more, hosts * (most - room));
            }
        }
        return missing <= 0 ? start : gains.timeToReach(missing);
    }

    /** When the load of any host next changes, or never. */
    public long changeAfter(long time) {
        long next = NEVER;
        for (int range = 0; range < ranges.hosts(); range = ranges.end(range)) {
            next = Math.min(next, ranges.timeline(range).changeAfter(time));
        }
        return next;
    }

    /** How many hosts have less than {@code amount} of one kind free at some time in the window. */
    public int hostsShortOf(int kind, long amount, Interval window) {
        long[] need = new long[table.kinds()];
        need[kind] = amount;
        Resources shape = Resources.of(need);
        int lacking = 0;
        for (int range = 0; range < ranges.hosts(); range = ranges.end(range)) {
            if (ranges.timeline(range).room(shape, window.start(), window.end()) == 0) {
                lacking += ranges.size(range);
            }
        }
        return lacking;
    }
}
