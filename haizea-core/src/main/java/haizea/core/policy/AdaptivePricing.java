package haizea.core.policy;

import haizea.core.lease.LeaseRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Estimates each user's limit from the offers that they took and refused, and charges the median. */
public final class AdaptivePricing implements PricingPolicy {
    private record Answers(double highestAccepted, double lowestRefused) {
        static final Answers NONE = new Answers(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

        double estimate() {
            if (Double.isInfinite(lowestRefused)) {
                return 1.5 * highestAccepted;
            }
            return Double.isInfinite(highestAccepted) ? lowestRefused / 2 : (highestAccepted + lowestRefused) / 2;
        }
    }

    private final double firstRate;
    private final Map<String, Answers> users = new HashMap<>();
    private final List<Double> sortedEstimates = new ArrayList<>();

    public AdaptivePricing(double firstRate) {
        this.firstRate = firstRate;
    }

    @Override
    public double rate(LeaseRequest request) {
        int count = sortedEstimates.size();
        return count == 0 ? firstRate : (sortedEstimates.get((count - 1) / 2) + sortedEstimates.get(count / 2)) / 2;
    }

    @Override
    public void offered(String user, double rate, boolean accepted) {
        Answers before = users.getOrDefault(user, Answers.NONE);
        Answers after = accepted
                ? new Answers(Math.max(before.highestAccepted, rate), before.lowestRefused)
                : new Answers(before.highestAccepted, Math.min(before.lowestRefused, rate));
        if (users.put(user, after) != null) {
            sortedEstimates.remove(Collections.binarySearch(sortedEstimates, before.estimate()));
        }
        int place = Collections.binarySearch(sortedEstimates, after.estimate());
        sortedEstimates.add(place < 0 ? -place - 1 : place, after.estimate());
    }
}
