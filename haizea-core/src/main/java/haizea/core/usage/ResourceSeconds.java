package haizea.core.usage;

import haizea.core.lease.Nodes;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Amounts of resources times seconds, by name. Letter case does not matter, and a missing name is 0. */
public record ResourceSeconds(Map<String, Double> amounts) {
    public static final ResourceSeconds NONE = new ResourceSeconds(Map.of());

    public ResourceSeconds {
        SortedMap<String, Double> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        amounts.forEach((resource, amount) -> byName.merge(resource, amount, Double::sum));
        byName.values().removeIf(amount -> amount == 0);
        amounts = Collections.unmodifiableSortedMap(byName);
    }

    public static ResourceSeconds of(Nodes nodes, long seconds) {
        return NONE.plus(nodes.totals(), (double) seconds);
    }

    public double amount(String resource) {
        return amounts.getOrDefault(resource, 0.0);
    }

    public ResourceSeconds plus(ResourceSeconds other) {
        return plus(other.amounts, 1);
    }

    ResourceSeconds plus(Map<String, Double> more, double factor) {
        Map<String, Double> sum = new HashMap<>(amounts);
        more.forEach((resource, amount) -> sum.merge(resource, amount * factor, Double::sum));
        return new ResourceSeconds(sum);
    }
}
