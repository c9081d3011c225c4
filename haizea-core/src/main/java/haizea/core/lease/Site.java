package haizea.core.lease;

import haizea.slottable.Group;
import haizea.slottable.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** The hosts, and the order in which the slot table keeps their resources. */
public final class Site {
    public static final int MAX_RESOURCES = 64;

    /** Every site has as much of these as anyone asks for, unless it states them. */
    private static final List<String> AMPLE = List.of("Disk", "Net-in", "Net-out");

    private final Nodes hosts;
    private final SortedSet<String> resources = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    public Site(Nodes hosts) {
        this.hosts = hosts;
        resources.addAll(List.of(Capacity.CPU, Capacity.MEMORY));
        for (NodeSet set : hosts.sets()) {
            resources.addAll(set.each().amounts().keySet());
        }
        if (resources.size() > MAX_RESOURCES) {
            throw new IllegalArgumentException(
                    "the site has " + resources.size() + " kinds of resource; the limit is " + MAX_RESOURCES);
        }
    }

    public Nodes hosts() {
        return hosts;
    }

    /** The names of the kinds in every {@link Resources} of this site. */
    public List<String> resources() {
        return List.copyOf(resources);
    }

    public int kindOf(String resource) {
        return resources.headSet(resource).size();
    }

    public boolean isAmple(String resource) {
        return !resources.contains(resource) && AMPLE.stream().anyMatch(resource::equalsIgnoreCase);
    }

    /** The nodes in the slot table's terms, without the resources that the site does not count. */
    public List<Group> groups(Nodes nodes) {
        List<Group> groups = new ArrayList<>();
        for (NodeSet set : nodes.sets()) {
            long[] amounts = new long[resources.size()];
            int kind = 0;
            for (String resource : resources) {
                amounts[kind++] = set.each().amount(resource);
            }
            groups.add(new Group(set.count(), Resources.of(amounts)));
        }
        return groups;
    }
}
