package haizea.core.scheduling.limits;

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
import haizea.core.testing.Lab;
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

    @Test
    void aDryRunHasThePriceAndTeachesThePolicyNothing() {
        lab.pricing = new AdaptivePricing(9);
        lab.bestEffort(2, 7200);
        LeaseRequest request = LeaseRequest.of(2, Timing.reservation(0, 1000, 1800), Nodes.of(4, Lab.VM), false)
                .with(null, Map.of(Price.USER_RATE, "50"));

        assertThat(lab.scheduler()
                        .forecast()
                        .preview(List.of(request))
                        .get(0)
                        .lease()
                        .price())
                .isEqualTo(lab.submit(request).price())
                .isEqualTo(price("9", "18.32", "0.32"));
    }

    @Test
    void changesDoNotDriftAndCannotRoundAPriceAway() {
        lab.pricing = PricingPolicy.constant(0.1);
        assertThat(lab.bestEffort(1, 1).price()).isEqualTo(price("0.1", "0", "0"));

        IntStream.range(2, 100).forEach(seconds -> lab.change(1, Lab.lasting(7L * seconds)));
        lab.change(1, Lab.lasting(3 * 3600));

        assertThat(lab.leases.get(1).price()).isEqualTo(price("0.1", "0.3", "0"));
    }

    @Test
    void aChangeThatAsksForMorePaysTheHigherRateAndForThoseItSuspends() {
        lab.pricing = request -> request.timing().duration() > 1000 ? 9 : 1;
        lab.reserve(2, 0, 900);
        lab.bestEffort(4, 7200);
        lab.at(10).change(1, Lab.lasting(1800));
        assertThat(lab.leases.get(1).price()).isEqualTo(price("9", "9", "0"));
        lab.change(1, Lab.lasting(900));
        assertThat(lab.leases.get(1).price()).isEqualTo(price("9", "4.5", "0"));

        lab.at(1000).reserve(1, 20_000, 1800);
        lab.change(3, request -> request.with(Timing.reservation(0, 2000, 1800), request.nodes()));
        assertThat(lab.leases.get(3).price()).isEqualTo(price("9", "5.14", "0.64"));
    }

    @Test
    void theTimeAlreadyRunIsPaidForByTheVmsThatRanIt() {
        lab.pricing = PricingPolicy.constant(3600);
        lab.reserve(4, 0, 100);
        lab.at(60).change(1, Lab.sized(1));
        assertThat(lab.leases.get(1).price()).isEqualTo(price("3600", "280", "0"));
        lab.at(80).change(1, Lab.sized(3));
        lab.change(1, Lab.lasting(200));
        assertThat(lab.leases.get(1).price()).isEqualTo(price("3600", "620", "0"));
    }
}
