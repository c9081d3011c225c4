package haizea.core.lease;

import static java.util.Objects.requireNonNull;

import haizea.core.hosts.HostTraits;
import haizea.slottable.Group;
import haizea.slottable.Placement;
import haizea.slottable.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.ToLongBiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The hosts, and how the slot table counts their resources. */
public final class Site {
    public static final int MAX_RESOURCES = 64;

    /** Every site has as much of these as anyone asks for, unless it states them. */
    private static final List<String> AMPLE = List.of("Disk", "Net-in", "Net-out");

    private final Nodes hosts;
    private final List<HostTraits> traits;
    private final SortedSet<String> resources = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final int[] setEnds;
    private final @Nullable LoadLimit limit;

    /** Under a load limit, each size of host has one more resource in the slot table, which stands for its load. */
    private final List<Capacity> limitedSizes;

    public Site(Nodes hosts) {
        this(hosts, Collections.nCopies(hosts.sets().size(), HostTraits.USUAL), null);
    }

    /** With the traits of each node-set. */
    public Site(Nodes hosts, List<HostTraits> traits, @Nullable LoadLimit limit) {
        this.hosts = hosts;
        this.traits = traits;
        this.limit = limit;
        resources.addAll(List.of(Capacity.CPU, Capacity.MEMORY));
        setEnds = new int[hosts.sets().size()];
        for (int set = 0; set < setEnds.length; set++) {
            resources.addAll(hosts.sets().get(set).each().amounts().keySet());
            setEnds[set] =
                    (set == 0 ? 0 : setEnds[set - 1]) + hosts.sets().get(set).count();
        }
        limitedSizes = limit == null
                ? List.of()
                : hosts.sets().stream().map(NodeSet::each).distinct().toList();
        if (resources.size() + limitedSizes.size() > MAX_RESOURCES) {
            throw new IllegalArgumentException(
                    "the site has " + (resources.size() + limitedSizes.size()) + " kinds of resource"
                            + (limit == null ? "" : " and sizes of host") + "; the limit is " + MAX_RESOURCES);
        }
    }

    public Site limitedTo(LoadLimit newLimit) {
        return new Site(hosts, traits, newLimit);
    }

    public Nodes hosts() {
        return hosts;
    }

    public int setOf(int host) {
        int found = Arrays.binarySearch(setEnds, host);
        return found < 0 ? -found - 1 : found + 1;
    }

    public Capacity capacity(int host) {
        return hosts.sets().get(setOf(host)).each();
    }

    /** The first host after this one's node-set. */
    public int endOfSet(int host) {
        return setEnds[setOf(host)];
    }

    public HostTraits traits(int host) {
        return traits.get(setOf(host));
    }

    /** The names of the first kinds in every {@link Resources} of this site. */
    public List<String> resources() {
        return List.copyOf(resources);
    }

    public int kindOf(String resource) {
        return resources.headSet(resource).size();
    }

    public boolean isAmple(String resource) {
        return !resources.contains(resource) && isAmpleUnlessStated(resource);
    }

    public static boolean isAmpleUnlessStated(String resource) {
        return AMPLE.stream().anyMatch(resource::equalsIgnoreCase);
    }

    /** The hosts in the slot table's terms. */
    public List<Group> hostGroups() {
        return groups(
                hosts, (host, size) -> host.equals(size) ? requireNonNull(limit).partsOfAHost() : Capacity.MAX_AMOUNT);
    }

    /** A lease's VMs in the slot table's terms, without the resources that the site does not count. */
    public List<Group> groups(Nodes vms) {
        boolean exempt = limit != null && !fitsUnder(limit, vms);
        return groups(vms, (vm, size) -> requireNonNull(limit).partsOf(vm, size, exempt));
    }

    /** A lease that was planned on a site with other kinds of resource, with the same hosts in this one's terms. */
    public Lease inItsTerms(Lease lease) {
        List<Group> groups = groups(lease.request().nodes());
        UnaryOperator<Placement> anew = placement -> Placement.of(groups, placement.hostOfEachVm());
        Placement savedOn = lease.progress().savedOn();
        Delivery delivery = lease.delivery();
        Lease converted = lease.moving(null)
                .with(
                        lease.stage(),
                        lease.plan().stream()
                                .map(slot -> slot.on(anew.apply(slot.placement())))
                                .toList(),
                        lease.progress().withSavedOn(savedOn == null ? null : anew.apply(savedOn)));
        return delivery == null ? converted : converted.with(delivery.to(anew.apply(delivery.placement())));
    }

    /** A lease that the empty site could not hold within the limit would wait for ever. */
    private boolean fitsUnder(LoadLimit bound, Nodes vms) {
        double shareOfSite = 0;
        for (NodeSet set : vms.sets()) {
            long room = 0;
            for (NodeSet hostSet : hosts.sets()) {
                long each = bound.partsOfAHost() / Math.max(1, bound.partsOf(set.each(), hostSet.each(), false));
                for (String resource : resources) {
                    long need = set.each().amount(resource);
                    each = need == 0 ? each : Math.min(each, hostSet.each().amount(resource) / need);
                }
                room += each * hostSet.count();
            }
            shareOfSite += (double) set.count() / (double) room;
        }
        return shareOfSite <= 1;
    }

    private List<Group> groups(Nodes nodes, ToLongBiFunction<Capacity, Capacity> loadOnSize) {
        List<Group> groups = new ArrayList<>();
        for (NodeSet set : nodes.sets()) {
            long[] amounts = new long[resources.size() + limitedSizes.size()];
            int kind = 0;
            for (String resource : resources) {
                amounts[kind++] = set.each().amount(resource);
            }
            for (Capacity size : limitedSizes) {
                amounts[kind++] = loadOnSize.applyAsLong(set.each(), size);
            }
            groups.add(new Group(set.count(), Resources.of(amounts)));
        }
        return groups;
    }
}
