package haizea.core.scheduling;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Outcome;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.slottable.Group;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Accepts or rejects, at submission, the leases that are promised an exact start. */
final class ReservationPlanner {
    private final Site site;
    private final SlotTable table;
    private final SlotPlanner planner;
    private final Preemptor preemptor;

    ReservationPlanner(Site site, SlotTable table, SlotPlanner planner, Preemptor preemptor) {
        this.site = site;
        this.table = table;
        this.planner = planner;
        this.preemptor = preemptor;
    }

    /** Puts the lease in the draft, planned or rejected, with the leases that give way to it. */
    Lease decide(Draft draft, Lease lease) {
        long start = lease.type() == LeaseType.IMMEDIATE
                ? table.now()
                : lease.request().timing().start();
        Lease decided;
        if (start < table.now()) {
            decided = lease.finished(Outcome.rejected("its start was " + (table.now() - start) + " s ago"));
        } else {
            Slot slot = slotAt(draft, lease, start);
            decided = slot != null ? lease.planned(slot) : refuse(draft, lease, start);
        }
        draft.replace(lease, decided);
        return decided;
    }

    /** A slot from exactly then, with any leases that must give way to it in the draft. */
    @Nullable
    Slot slotAt(Draft draft, Lease lease, long start) {
        Slot slot = planner.exactly(lease, start);
        return slot != null ? slot : preemptor.makeRoom(draft, lease, start);
    }

    private Lease refuse(Draft draft, Lease lease, long start) {
        String reason = shortage(lease, new Interval(start, start + planner.secondsToFinish(lease)));
        draft.discard();
        Slot alternative = planner.earliest(lease, start, NEVER, false);
        return lease.finished(
                new Outcome(LeaseState.REJECTED, reason, alternative == null ? NEVER : alternative.start()));
    }

    private String shortage(Lease lease, Interval window) {
        for (Group group : site.groups(lease.request().nodes())) {
            long room = HostPicker.room(table.hosts().vacancies(group.each(), window));
            if (room < group.count()) {
                return "there is room for " + room + " of " + group.count() + " VMs then"
                        + shortResources(group, window);
            }
        }
        return "its node-sets do not fit together then";
    }

    private String shortResources(Group group, Interval window) {
        StringJoiner text = new StringJoiner(", ", " (", " of " + site.hosts().count() + " hosts)").setEmptyValue("");
        List<String> resources = site.resources();
        for (int kind = 0; kind < resources.size(); kind++) {
            int hosts = table.hosts().hostsShortOf(kind, group.each().amount(kind), window);
            if (hosts > 0) {
                text.add(resources.get(kind) + " is short on " + hosts);
            }
        }
        return text.toString();
    }
}
