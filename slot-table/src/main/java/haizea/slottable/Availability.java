package haizea.slottable;

import static haizea.slottable.Interval.NEVER;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Questions to the slot table about now or later. None of them changes what is reserved. */
public final class Availability {
    /** Where empty hosts do not suffice, so many vacancies are enough to choose from. */
    private static final int AMPLE_CHOICE = 48;

    private final SlotTable table;
    private final HostRanges ranges;

    Availability(SlotTable table, HostRanges ranges) {
        this.table = table;
        this.ranges = ranges;
    }

    /** Gathers vacancies until they are enough for so many VMs. */
    private final class Gathering implements Predicate<HostRange> {
        private final List<Vacancy> found = new ArrayList<>();
        private final Resources shape;
        private final Interval window;
        private long missing;
        private long missingOnEmptyHosts;

        Gathering(Resources shape, long vms, Interval window) {
            this.shape = shape;
            this.window = window;
            missing = vms;
            missingOnEmptyHosts = vms;
        }

        List<Vacancy> gather() {
            ranges.gapsFor(shape).visitAround(window.start(), window.end(), this);
            return found;
        }

        @Override
        public boolean test(HostRange range) {
            Vacancy vacancy = ranges.timeline(range).vacancy(shape, window, table.now(), range.first, range.size());
            if (vacancy != null) {
                found.add(vacancy);
                missing -= vacancy.vms();
                missingOnEmptyHosts -= vacancy.tenants() == 0 ? vacancy.vms() : 0;
            }
            return missingOnEmptyHosts > 0 && (missing > 0 || found.size() < AMPLE_CHOICE);
        }
    }

    /** The hosts with room for the shape throughout the window, in order. The caller may change the list. */
    public List<Vacancy> vacancies(Resources shape, Interval window) {
        List<Vacancy> found = new Gathering(shape, Long.MAX_VALUE, nonEmpty(window)).gather();
        found.sort((a, b) -> Integer.compare(a.firstHost(), b.firstHost()));
        return found;
    }

    /**
     * Enough of the {@link #vacancies} for these VMs, or all, at a cost that does not grow with the site. They come
     * from the gaps that the window fills best, and not in host order.
     */
    public List<Vacancy> snugVacancies(Group vms, Interval window) {
        return new Gathering(vms.each(), vms.count(), nonEmpty(window)).gather();
    }

    private static Interval nonEmpty(Interval window) {
        return window.seconds() > 0 ? window : new Interval(window.start(), window.start() + 1);
    }

    /** As {@link #vacancies}, among the hosts of a run and for its shape. */
    public List<Vacancy> vacanciesUnder(Run run, Interval window) {
        List<Vacancy> found = new ArrayList<>();
        for (int host = run.firstHost(); host < run.endHost(); ) {
            HostRange range = ranges.of(host);
            int end = Math.min(range.end, run.endHost());
            Vacancy vacancy = ranges.timeline(range).vacancy(run.shape(), window, table.now(), host, end - host);
            if (vacancy != null) {
                found.add(vacancy);
            }
            host = end;
        }
        return found;
    }

    /** Until when, within the window, this very placement fits from the window's start. */
    public long freeUntil(Placement placement, Interval window) {
        long until = window.end();
        for (Run run : placement.footprint()) {
            for (int host = run.firstHost(); host < run.endHost(); ) {
                HostRange range = ranges.of(host);
                until = ranges.timeline(range).holdsUntil(run.shape(), run.vmsPerHost(), window.start(), until);
                if (until == window.start()) {
                    return until;
                }
                host = range.end;
            }
        }
        return until;
    }

    /** The first host on which this very placement does not fit in the window, or null if it fits. */
    public @Nullable Obstacle obstacle(Placement placement, Interval window) {
        for (Run run : placement.footprint()) {
            for (int host = run.firstHost(); host < run.endHost(); ) {
                HostRange range = ranges.of(host);
                long fit = ranges.timeline(range)
                        .earliest(run.shape(), run.vmsPerHost(), window.start(), NEVER, window.seconds());
                if (fit > window.start()) {
                    return new Obstacle(host, fit);
                }
                host = range.end;
            }
        }
        return null;
    }

    /**
     * Until when, within the window, the VMs fit from the window's start, on the hosts that stay free longest. A stay
     * shorter than {@code leastSeconds} counts as none.
     */
    public long freeUntil(Group vms, Interval window, long leastSeconds) {
        if (Math.max(1, leastSeconds) > window.seconds()) {
            return window.start();
        }
        long leastEnd = window.start() + Math.max(1, leastSeconds);
        Tally losses = new Tally();
        long[] room = new long[2];
        ranges.gapsFor(vms.each()).visitAround(window.start(), leastEnd, range -> {
            Timeline timeline = ranges.timeline(range);
            long hosts = range.size();
            long time = window.start();
            int each = timeline.room(vms.each(), time, leastEnd);
            room[0] += hosts * each;
            while (each > 0) {
                time = timeline.holdsUntil(vms.each(), each, time, window.end());
                if (time == window.end()) {
                    break;
                }
                int left = timeline.room(vms.each(), time, time + 1);
                losses.add(time, hosts * (each - left));
                each = left;
            }
            room[1] += hosts * each;
            return room[1] < vms.count();
        });
        if (room[1] >= vms.count()) {
            return window.end();
        }
        return room[0] < vms.count() ? window.start() : losses.timeToReach(room[0] - vms.count() + 1);
    }

    /** The first time from {@code from} up to {@code latest} at which this very placement fits, or never. */
    public long earliestFit(Placement placement, long from, long latest, long seconds) {
        long start = from;
        long checked;
        do {
            checked = start;
            for (Run run : placement.footprint()) {
                for (int host = run.firstHost(); host < run.endHost(); ) {
                    HostRange range = ranges.of(host);
                    start = ranges.timeline(range).earliest(run.shape(), run.vmsPerHost(), start, latest, seconds);
                    if (start == NEVER) {
                        return NEVER;
                    }
                    host = range.end;
                }
            }
        } while (start != checked);
        return start;
    }

    /** The first time from {@code from} up to {@code latest} at which the VMs fit somewhere, or never. */
    public long earliestFit(Group vms, long from, long latest, long seconds) {
        return new FitSweep(ranges, vms, latest, seconds).earliest(from);
    }

    /** When the load of any host next changes, or never. */
    public long changeAfter(long time) {
        long next = NEVER;
        for (int host = 0; host < ranges.hosts(); host = ranges.of(host).end) {
            next = Math.min(next, ranges.timeline(ranges.of(host)).changeAfter(time));
        }
        return next;
    }

    /** How many hosts have less than {@code amount} of one kind free at some time in the window. */
    public int hostsShortOf(int kind, long amount, Interval window) {
        long[] need = new long[table.kinds()];
        need[kind] = amount;
        Resources shape = Resources.of(need);
        int lacking = 0;
        for (int host = 0; host < ranges.hosts(); ) {
            HostRange range = ranges.of(host);
            if (ranges.timeline(range).holdsUntil(shape, 1, window.start(), window.end()) < window.end()) {
                lacking += range.size();
            }
            host = range.end;
        }
        return lacking;
    }
}
