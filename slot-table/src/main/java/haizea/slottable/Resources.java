package haizea.slottable;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An amount of each kind of resource. The table's user numbers the kinds and knows their names. */
public final class Resources {
    final long[] amounts;

    private Resources(long[] amounts) {
        this.amounts = amounts;
    }

    public static Resources of(long... amounts) {
        for (long amount : amounts) {
            if (amount < 0) {
                throw new IllegalArgumentException("Negative amount in " + Arrays.toString(amounts));
            }
        }
        return new Resources(amounts.clone());
    }

    static Resources none(int kinds) {
        return new Resources(new long[kinds]);
    }

    public int kinds() {
        return amounts.length;
    }

    public long amount(int kind) {
        return amounts[kind];
    }

    /** These resources and {@code times} times the others. */
    Resources plus(Resources other, long times) {
        long[] sum = amounts.clone();
        for (int kind = 0; kind < sum.length; kind++) {
            sum[kind] += other.amounts[kind] * times;
        }
        return new Resources(sum);
    }

    Resources min(Resources other) {
        long[] least = amounts.clone();
        for (int kind = 0; kind < least.length; kind++) {
            least[kind] = Math.min(least[kind], other.amounts[kind]);
        }
        return new Resources(least);
    }

    boolean covers(Resources other) {
        for (int kind = 0; kind < amounts.length; kind++) {
            if (amounts[kind] < other.amounts[kind]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resources resources && Arrays.equals(amounts, resources.amounts);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(amounts);
    }

    @Override
    public String toString() {
        return Arrays.toString(amounts);
    }
}
