package haizea.core.scheduling.hosts;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which hosts take new plans, and for which leases. What others use of a host is held in the table without an end. */
public final class HostStates {
    private final SlotTable table;
    private final Site site;
    private final SchedulerSettings settings;
    private final BitSet down = new BitSet();
    private final BitSet withdrawn = new BitSet();

    /** Foreign use that does not fit beside our plans. Those hosts are closed until it does. */
    private final Map<Integer, Placement> overcommitted = new TreeMap<>();

    private final Map<Integer, Placement> held = new HashMap<>();
    private final Map<Integer, Maintenance> windows = new TreeMap<>();
    private HostRules rules = HostRules.NONE;

    public HostStates(SlotTable table, Site site, SchedulerSettings settings) {
        this.table = table;
        this.site = site;
        this.settings = settings;
    }

    public HostRules rules() {
        return rules;
    }

    public void setHostRules(HostRules newRules) {
        rules = newRules;
    }

    public boolean maySuspend(LeaseRequest request) {
        return settings.maySuspend(request) && rules.maySave(request);
    }

    public boolean isDown(int host) {
        return down.get(host);
    }

    public void setDown(int host, boolean isDown) {
        down.set(host, isDown);
        update(host);
    }

    public void setWithdrawn(int host, boolean isWithdrawn) {
        withdrawn.set(host, isWithdrawn);
        update(host);
    }

    public void setForeignUse(int host, Capacity use) {
        Placement old = held.remove(host);
        if (old != null) {
            inService(host, table.now(), Interval.HORIZON).forEach(time -> table.release(old, time));
            table.commit();
        }
        overcommitted.remove(host);
        if (use.amounts().values().stream().anyMatch(amount -> amount > 0)) {
            overcommitted.put(host, Placement.of(site.groups(Nodes.of(1, use)), new int[] {host}));
        }
        holdForeignUse();
        update(host);
    }

    /** Opens the overcommitted hosts that our plans have left. */
    public void holdForeignUse() {
        if (overcommitted.isEmpty()) {
            return;
        }
        for (int host : List.copyOf(overcommitted.keySet())) {
            Placement use = requireNonNull(overcommitted.get(host));
            int mark = table.mark();
            if (inService(host, table.now(), Interval.HORIZON).stream()
                    .allMatch(time -> table.tryToReserve(use, time))) {
                table.commit();
                held.put(host, use);
                overcommitted.remove(host);
                update(host);
            } else {
                table.rollBackTo(mark);
            }
        }
    }

    /**
     * Takes all of the hosts in the table, where no lease may be then. It is undone with the table, until it is kept.
     */
    public void holdFor(Maintenance window) {
        forEachPart(window, (host, time) -> {
            if (held.containsKey(host)) {
                table.release(requireNonNull(held.get(host)), time);
            }
            table.reserve(whole(host), time);
        });
    }

    public void keep(Maintenance window) {
        windows.put(window.id(), window);
        table.commit();
    }

    /** When a window next ends, or never. */
    public long nextReopening() {
        if (windows.isEmpty()) {
            return NEVER;
        }
        windows.values().removeIf(window -> window.end() <= table.now());
        return windows.values().stream()
                .mapToLong(Maintenance::end)
                .filter(end -> end < Interval.HORIZON)
                .min()
                .orElse(NEVER);
    }

    public void reopen(int id) {
        Maintenance window = windows.remove(id);
        if (window != null) {
            forEachPart(window, (host, time) -> {
                table.release(whole(host), time);
                if (held.containsKey(host)) {
                    table.reserve(requireNonNull(held.get(host)), time);
                }
            });
            table.commit();
        }
    }

    /** Each stretch of a window that no other covers. */
    private void forEachPart(Maintenance window, BiConsumer<Integer, Interval> action) {
        window.hosts().stream()
                .filter(host -> host < site.hosts().count())
                .forEach(host -> inService(host, Math.max(table.now(), window.start()), window.end())
                        .forEach(time -> action.accept(host, time)));
    }

    private List<Interval> inService(int host, long from, long until) {
        List<Interval> parts = new ArrayList<>();
        long start = from;
        for (Maintenance window : windows.values().stream()
                .filter(any -> any.hosts().get(host))
                .sorted(Comparator.comparingLong(Maintenance::start))
                .toList()) {
            if (start < Math.min(until, window.start())) {
                parts.add(new Interval(start, Math.min(until, window.start())));
            }
            start = Math.max(start, window.end());
        }
        if (start < until) {
            parts.add(new Interval(start, until));
        }
        return parts;
    }

    private Placement whole(int host) {
        return new Placement(List.of(
                new Run(host, 1, 1, site.hostGroups().get(site.setOf(host)).each())));
    }

    /** Runs a plan that must not use these hosts. */
    public <T> T without(BitSet hosts, Supplier<T> planning) {
        hosts.stream().forEach(host -> table.setOpen(host, false));
        try {
            return planning.get();
        } finally {
            hosts.stream().forEach(this::update);
        }
    }

    public boolean isAnyDown() {
        return !down.isEmpty();
    }

    public boolean touchesDown(@Nullable Placement placement) {
        return placement != null && anyHost(placement, down::get);
    }

    /** Whether a planner would no longer choose these hosts for the lease. */
    public boolean isUnfit(Lease lease, Placement placement) {
        return !allows(rules.hostsFor(lease), placement)
                || ((!withdrawn.isEmpty() || !overcommitted.isEmpty()) && anyHost(placement, this::isClosed));
    }

    /** Whether all of these hosts' capacity will be free for the lease one day. */
    public boolean areWorthWaitingFor(Lease lease, Placement placement) {
        return !isUnfit(lease, placement)
                && (held.isEmpty() || !anyHost(placement, held::containsKey))
                && windows.values().stream().noneMatch(window -> anyHost(placement, window.hosts()::get));
    }

    public boolean mayMoveAtAll(Lease lease) {
        BitSet allowed = rules.hostsFor(lease);
        return rules.maySave(lease.request()) && (allowed == null || allowed.cardinality() > 1);
    }

    public boolean mayMove(Lease lease, int from, int to) {
        BitSet allowed = both(rules.hostsFor(lease), rules.destinations(lease.request(), from));
        return allowed == null || allowed.get(to);
    }

    /** For a refusal: what keeps the lease off hosts besides their plans, or nothing. */
    public String hindrances(Lease lease) {
        BitSet allowed = rules.hostsFor(lease);
        long closed = IntStream.range(
                        0,
                        withdrawn.isEmpty() && overcommitted.isEmpty()
                                ? 0
                                : site.hosts().count())
                .filter(this::isClosed)
                .count();
        return (closed == 0 ? "" : "; " + closed + " of the hosts take no leases now")
                + (windows.isEmpty() ? "" : "; some hosts have maintenance planned")
                + (allowed == null ? "" : "; it may use " + allowed.cardinality() + " of the hosts")
                + (held.isEmpty() ? "" : "; VMs that are not leased take room on " + held.size() + " of the hosts");
    }

    public static boolean allows(@Nullable BitSet allowed, Placement placement) {
        return allowed == null || !anyHost(placement, host -> !allowed.get(host));
    }

    public static @Nullable BitSet both(@Nullable BitSet some, @Nullable BitSet others) {
        if (some == null || others == null) {
            return some == null ? others : some;
        }
        BitSet both = (BitSet) some.clone();
        both.and(others);
        return both;
    }

    private static boolean anyHost(Placement placement, IntPredicate test) {
        return placement.runs().stream()
                .anyMatch(run -> IntStream.range(run.firstHost(), run.endHost()).anyMatch(test));
    }

    private boolean isClosed(int host) {
        return withdrawn.get(host) || overcommitted.containsKey(host);
    }

    private void update(int host) {
        table.setOpen(host, !down.get(host) && !isClosed(host));
    }
}
