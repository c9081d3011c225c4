package haizea.core.scheduling.search;

import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.scheduling.hosts.Overheads;
import haizea.slottable.Group;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import haizea.slottable.SlotTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out each distinct {@link Gang} once: a long trace has few. */
public final class Gangs {
    private static final int MOST_REMEMBERED = 20_000;
    private static final Interval ANY_TIME = new Interval(0, 1);

    private final Site site;
    private final Overheads overheads;
    private final SlotTable emptySite;
    private final HostPicker emptySitePicker;
    private final Map<Nodes, Gang> known = new HashMap<>();

    public Gangs(Site site, Overheads overheads, HostRanking ranking) {
        this.site = site;
        this.overheads = overheads;
        emptySite = new SlotTable(site.hostGroups(), 0);
        emptySitePicker = new HostPicker(emptySite, ranking.inHostOrder());
    }

    public Gang of(LeaseRequest request) {
        Gang gang = known.get(request.nodes());
        if (gang == null) {
            if (known.size() == MOST_REMEMBERED) {
                known.clear();
            }
            List<Group> groups = site.groups(request.nodes());
            gang = new Gang(
                    groups,
                    Group.total(groups),
                    overheads.leastSuspend(groups),
                    overheads.leastResume(groups),
                    misfit(request, groups));
            known.put(request.nodes(), gang);
        }
        return gang;
    }

    /** Whether these very hosts exist and are large enough. */
    public boolean siteHolds(Placement placement) {
        boolean holds = emptySite.tryToReserve(placement, ANY_TIME);
        emptySite.rollBackTo(0);
        return holds;
    }

    /** How many of a lease's first VM the host could hold. */
    int roomOnEmptyHost(LeaseRequest request, int host) {
        return (int) HostPicker.room(emptySite
                .hosts()
                .vacanciesUnder(new Run(host, 1, 1, of(request).groups().get(0).each()), ANY_TIME));
    }

    private @Nullable String misfit(LeaseRequest request, List<Group> groups) {
        for (int i = 0; i < groups.size(); i++) {
            NodeSet set = request.nodes().sets().get(i);
            String lacking = lackingResource(set.each());
            if (lacking != null) {
                return lacking;
            }
            long room =
                    HostPicker.room(emptySite.hosts().vacancies(groups.get(i).each(), ANY_TIME));
            if (room < set.count()) {
                return "it needs " + set.count() + " VMs of " + set.each() + ", and the whole site holds " + room;
            }
        }
        return emptySitePicker.pick(request, groups, ANY_TIME) == null
                ? "no way was found to pack its node-sets together, even on the empty site"
                : null;
    }

    private @Nullable String lackingResource(Capacity vm) {
        for (Map.Entry<String, Long> need : vm.amounts().entrySet()) {
            long most = 0;
            for (NodeSet hosts : site.hosts().sets()) {
                most = Math.max(most, hosts.each().amount(need.getKey()));
            }
            if (need.getValue() > most && !site.isAmple(need.getKey())) {
                return "a VM needs " + need.getKey() + ":" + need.getValue() + ", and no host has "
                        + (most == 0 ? "any" : "more than " + most);
            }
        }
        return null;
    }
}
