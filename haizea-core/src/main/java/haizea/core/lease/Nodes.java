package haizea.core.lease;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The VMs of a lease or the hosts of a site, numbered through their sets in order. */
public final class Nodes {
    public static final int MAX_COUNT = 1_000_000;
    public static final int MAX_SETS = 10_000;

    private final List<NodeSet> sets;
    private final int count;
    private final long totalCpu;
    private final int hash;
    /** Made when first needed, which most replays never do. */
    private volatile @Nullable Map<String, Double> totals;

    public Nodes(List<NodeSet> sets) {
        long sum = 0;
        long cpu = 0;
        for (NodeSet set : sets) {
            sum += set.count();
            cpu += set.count() * set.each().cpu();
        }
        if (sum < 1 || sum > MAX_COUNT) {
            throw new IllegalArgumentException("there are " + sum + " nodes; give from 1 to " + MAX_COUNT);
        }
        if (sets.size() > MAX_SETS) {
            throw new IllegalArgumentException("there are " + sets.size() + " node-sets; the limit is " + MAX_SETS);
        }
        this.sets = List.copyOf(sets);
        this.count = (int) sum;
        this.totalCpu = cpu;
        this.hash = sets.hashCode();
    }

    public static Nodes of(int count, Capacity each) {
        return new Nodes(List.of(new NodeSet(count, each)));
    }

    public List<NodeSet> sets() {
        return sets;
    }

    public int count() {
        return count;
    }

    /** One node, counted from 0. */
    public Capacity get(int index) {
        int rest = index;
        for (NodeSet set : sets) {
            if (rest < set.count()) {
                return set.each();
            }
            rest -= set.count();
        }
        throw new IndexOutOfBoundsException(index);
    }

    public long totalCpu() {
        return totalCpu;
    }

    /** Each resource over all nodes. Letter case does not matter. */
    public Map<String, Double> totals() {
        Map<String, Double> known = totals;
        if (known == null) {
            Map<String, Double> sums = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (NodeSet set : sets) {
                set.each()
                        .amounts()
                        .forEach(
                                (resource, amount) -> sums.merge(resource, (double) amount * set.count(), Double::sum));
            }
            known = Collections.unmodifiableMap(sums);
            totals = known;
        }
        return known;
    }

    public double total(String resource) {
        return totals().getOrDefault(resource, 0.0);
    }

    /** Whether these are more nodes than the others, or have more of any resource. */
    public boolean exceed(Nodes others) {
        return count > others.count
                || totals().entrySet().stream().anyMatch(total -> total.getValue() > others.total(total.getKey()));
    }
    /** The same nodes, each with this amount of one resource. */
    public Nodes with(String resource, long amount) {
        return new Nodes(sets.stream()
                .map(set -> new NodeSet(set.count(), set.each().with(resource, amount)))
                .toList());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Nodes nodes && sets.equals(nodes.sets));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return sets.stream().map(set -> set.count() + " " + set.each()).collect(Collectors.joining(" + "));
    }
}
