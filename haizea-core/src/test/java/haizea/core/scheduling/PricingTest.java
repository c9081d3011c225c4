package haizea.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Nodes;
import haizea.core.lease.Price;
import haizea.core.lease.Slot;
import haizea.core.lease.Timing;
import haizea.core.policy.AdaptivePricing;
import haizea.core.policy.PricingPolicy;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PricingTest {
    private final Lab lab = new Lab();

    private static Price price(String rate, String total, String surcharge) {
        return new Price(new BigDecimal(rate), new BigDecimal(total), new BigDecimal(surcharge));
    }

    private Lease reserve(String user, double limit, long start) {
        return lab.submit(new LeaseRequest(
                0,
                Timing.reservation(0, start, 1800),
                Nodes.of(4, Lab.VM),
                false,
                user,
                null,
                Map.of(Price.USER_RATE, Double.toString(limit))));
    }

    @Test
    void aLeasePaysForThoseItSuspendsAndARefusedPriceSuspendsNobody() {
        lab.pricing = PricingPolicy.constant(9);
        assertThat(lab.bestEffort(2, 7200).price()).isEqualTo(price("9", "36", "0"));

        assertThat(reserve("", 9, 1000).state()).isEqualTo(LeaseState.REJECTED_BY_USER);
        assertThat(lab.leases.get(1).slot().ending()).isEqualTo(Slot.Ending.FINISH);
        assertThat(reserve("", 10, 1000).price()).isEqualTo(price("9", "18.32", "0.32"));
        lab.cancel(3);
        reserve("", 10, 5000);
        assertThat(reserve("", 10, 1000).price()).isEqualTo(price("9", "18.32", "0.32"));
    }

    @Test
    void theMaximumIsJustWhatTheUserWouldPay() {
        lab.pricing = PricingPolicy.maximum(0);
        lab.bestEffort(2, 7200);

        assertThat(reserve("", 0.7, 1000))
                .extracting(Lease::state, Lease::price)
                .containsExactly(LeaseState.READY, price("0.7", "1.4", "0"));
    }

    @Test
    void randomRatesStayInRangeAndRepeatWithTheSeed() {
        Function<Long, List<Double>> rates = seed -> {
            PricingPolicy policy = PricingPolicy.random(2, 3, seed);
            return IntStream.range(1, 50)
                    .mapToObj(
                            id -> policy.rate(LeaseRequest.of(id, Timing.bestEffort(0, 1), Nodes.of(1, Lab.VM), true)))
                    .toList();
        };

        assertThat(rates.apply(1L))
                .allMatch(rate -> rate >= 2 && rate <= 3)
                .doesNotHaveDuplicates()
                .isEqualTo(rates.apply(1L))
                .isNotEqualTo(rates.apply(2L));
    }

    @Test
    void theAdaptiveRateIsTheMedianOfTheUsersEstimates() {
        lab.pricing = new AdaptivePricing(1);
        List<Double> rates = new ArrayList<>();
        for (String user : List.of("a", "a", "a", "b", "c", "a")) {
            rates.add(reserve(user, user.equals("b") ? 0.1 : 2, 10_000L * rates.size())
                    .price()
                    .rate()
                    .doubleValue());
        }

        assertThat(rates).containsExactly(1.0, 1.5, 2.25, 1.875, 1.40625, 1.875);
    }
}
