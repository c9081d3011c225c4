package haizea.core.lease;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.OptionalDouble;

/**
 * What a lease was offered at. Sums of money have {@value #DECIMALS} decimal places at most, and no trailing zeros.
 *
 * @param rate for a VM-hour
 * @param surcharge the part of the total that pays for the leases that it preempts
 */
public record Price(BigDecimal rate, BigDecimal total, BigDecimal surcharge) {
    public static final int DECIMALS = 4;
    public static final Price FREE = new Price(BigDecimal.ZERO, BigDecimal.ZERO, BigDecimal.ZERO);

    /** The extra in which a simulated user says the most that they would pay for a VM-hour. */
    public static final String USER_RATE = "simul_userrate";

    private static final BigDecimal HOUR = BigDecimal.valueOf(3600);

    public Price {
        rate = plain(rate);
        total = plain(total.setScale(DECIMALS, RoundingMode.HALF_UP));
        surcharge = plain(surcharge.setScale(DECIMALS, RoundingMode.HALF_UP));
    }

    public static Price of(LeaseRequest request, BigDecimal rate, BigDecimal surcharge) {
        return new Price(rate, cost(vmSeconds(request), rate).add(surcharge), surcharge);
    }

    /** With the rate that gives the request this total. */
    public static Price ofTotal(LeaseRequest request, BigDecimal total, BigDecimal surcharge) {
        BigDecimal rate = total.subtract(surcharge).multiply(HOUR).divide(vmSeconds(request), new MathContext(12));
        return new Price(rate, total, surcharge);
    }

    public static BigDecimal cost(BigDecimal vmSeconds, BigDecimal rate) {
        return vmSeconds.multiply(rate).divide(HOUR, DECIMALS, RoundingMode.HALF_UP);
    }

    public static BigDecimal vmSeconds(LeaseRequest request) {
        return BigDecimal.valueOf(request.timing().duration())
                .multiply(BigDecimal.valueOf(request.nodes().count()));
    }

    public static OptionalDouble userRate(LeaseRequest request) {
        String rate = request.extras().get(USER_RATE);
        return rate == null ? OptionalDouble.empty() : OptionalDouble.of(Double.parseDouble(rate));
    }

    public boolean isFree() {
        return total.signum() == 0;
    }

    /** Equal sums are then equal objects, and none prints with an exponent. */
    private static BigDecimal plain(BigDecimal number) {
        BigDecimal stripped = number.stripTrailingZeros();
        return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
    }
}
