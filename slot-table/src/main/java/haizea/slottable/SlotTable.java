package haizea.slottable;

import java.util.ArrayList;
import java.util.List;

/**
 * What is reserved on a site's hosts from now on. Every reservation is checked against capacity here, whatever search
 * proposed it. The past is dropped: the part of an interval before now is ignored. Not thread-safe.
 */
public final class SlotTable {
    /** Hears of the hosts that have gained room for good. */
    public interface ReleaseListener {
        void released(int firstHost, int endHost);
    }

    private record Change(Placement placement, Interval interval, int sign) {}

    private final HostRanges ranges;
    private final SiteProfile site;
    private final Availability availability;
    private final int kinds;
    private final List<Change> undoLog = new ArrayList<>();
    private final List<ReleaseListener> listeners = new ArrayList<>();
    private long now;

    public SlotTable(List<Group> hosts, long now) {
        Resources capacity = Group.total(hosts);
        this.ranges = new HostRanges(hosts);
        this.site = new SiteProfile(capacity, now);
        this.availability = new Availability(this, ranges);
        this.kinds = capacity.kinds();
        this.now = now;
    }

    public void onRelease(ReleaseListener listener) {
        listeners.add(listener);
    }

    public long now() {
        return now;
    }

    /** Counts looks at the site and at ranges of hosts, and rows indexed: an effort that is the same in every run. */
    public long steps() {
        return ranges.steps() + site.searches();
    }

    int kinds() {
        return kinds;
    }

    /** The quick, site-wide view. Ask it first. */
    public SiteProfile site() {
        return site;
    }

    /** The exact view, host by host. */
    public Availability hosts() {
        return availability;
    }

    /** Moves the present forward. What was changed before can no longer be undone. */
    public void advanceTo(long time) {
        if (time < now) {
            throw new IllegalArgumentException("Time cannot go back from " + now + " to " + time);
        }
        commit();
        now = time;
        site.advanceTo(time);
        ranges.advanceTo(time);
    }

    /**
     * Takes the placement's room for the interval.
     *
     * @throws OverbookingException if a host lacks it
     */
    public void reserve(Placement placement, Interval interval) {
        if (!tryToReserve(placement, interval)) {
            throw new OverbookingException(placement, interval);
        }
    }

    /** As {@link #reserve}, but tells whether there was room. */
    public boolean tryToReserve(Placement placement, Interval interval) {
        return attempt(new Change(placement, interval, 1));
    }

    /** Returns a reservation, or any stretch of it. */
    public void release(Placement placement, Interval interval) {
        if (!attempt(new Change(placement, interval, -1))) {
            throw new IllegalArgumentException(placement + " is not reserved in " + interval);
        }
    }

    /** No search finds room on a closed host. What is reserved there stays. */
    public void setOpen(int host, boolean isOpen) {
        ranges.setOpen(host, isOpen);
        announce(host, isOpen ? host + 1 : host);
    }

    /** A point that {@link #rollBackTo} can return to, until the next commit. */
    public int mark() {
        return undoLog.size();
    }

    public void rollBackTo(int mark) {
        while (undoLog.size() > mark) {
            Change change = undoLog.remove(undoLog.size() - 1);
            apply(change, -change.sign);
        }
    }

    /** Makes the changes so far final. */
    public void commit() {
        for (int i = listeners.isEmpty() ? -1 : undoLog.size() - 1; i >= 0; i--) {
            if (undoLog.get(i).sign < 0) {
                for (Run run : undoLog.get(i).placement.footprint()) {
                    announce(run.firstHost(), run.endHost());
                }
            }
        }
        undoLog.clear();
    }

    private void announce(int firstHost, int endHost) {
        for (ReleaseListener listener : listeners) {
            listener.released(firstHost, endHost);
        }
    }

    private boolean attempt(Change change) {
        List<Run> footprint = change.placement.footprint();
        if (footprint.get(footprint.size() - 1).endHost() > ranges.hosts()) {
            return false;
        }
        if (!apply(change, change.sign)) {
            apply(change, -change.sign);
            return false;
        }
        undoLog.add(change);
        return true;
    }

    private boolean apply(Change change, int sign) {
        long start = change.interval.start();
        long end = change.interval.end();
        if (end <= Math.max(start, now)) {
            return true;
        }
        site.add(start, change.placement.total(), -sign);
        site.add(end, change.placement.total(), sign);
        boolean fits = true;
        for (Run run : change.placement.footprint()) {
            fits &= ranges.change(run, sign, start > now ? start : Long.MIN_VALUE, end);
        }
        return fits;
    }
}
