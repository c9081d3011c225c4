package haizea.config.options;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;

/** The options of {@code [pricing]}. */
public final class PricingOptions {
    static final Section SECTION = new Section("pricing");

    public static final Option<Double> RATE = SECTION.declare(
            "rate",
            Type.PRICE,
            null,
            "For a VM-hour: the `constant` rate, the first `adaptive` one, and under `maximum` that of users without their own.");
    public static final Option<Double> MIN_RATE =
            SECTION.declare("min-rate", Type.PRICE, null, "The least `random` rate.");
    public static final Option<Double> MAX_RATE =
            SECTION.declare("max-rate", Type.PRICE, null, "The highest `random` rate.");
    public static final Option<Long> PRICING_SEED =
            SECTION.declare("seed", Type.whole(Long.MIN_VALUE, Long.MAX_VALUE), "0", "For the `random` rates.");

    private PricingOptions() {}
}
