package haizea.core.lease;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Named amounts of resources, for one host or one VM. Letter case does not matter, and a missing name is 0. */
public final class Capacity {
    /** In percent of one core. */
    public static final String CPU = "CPU";

    /** In MB. */
    public static final String MEMORY = "Memory";

    public static final long MAX_AMOUNT = 1_000_000_000_000L;

    public static final Capacity NOTHING = new Capacity(Map.of());

    private final SortedMap<String, Long> amounts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final int hash;
    private final long cpu;
    private final long memory;

    public Capacity(Map<String, Long> amounts) {
        this.amounts.putAll(amounts);
        int sum = 0;
        for (long amount : this.amounts.values()) {
            if (amount < 0 || amount > MAX_AMOUNT) {
                throw new IllegalArgumentException("Amount out of range in " + amounts);
            }
            sum = 31 * sum + Long.hashCode(amount);
        }
        hash = sum;
        cpu = amount(CPU);
        memory = amount(MEMORY);
    }

    public static Capacity of(long cpuPercent, long memoryMegabytes) {
        return new Capacity(Map.of(CPU, cpuPercent, MEMORY, memoryMegabytes));
    }

    public long cpu() {
        return cpu;
    }

    public long memory() {
        return memory;
    }

    public long amount(String resource) {
        return amounts.getOrDefault(resource, 0L);
    }

    public SortedMap<String, Long> amounts() {
        return Collections.unmodifiableSortedMap(amounts);
    }

    public Capacity with(String resource, long amount) {
        SortedMap<String, Long> changed = new TreeMap<>(amounts);
        changed.put(resource, amount);
        return new Capacity(changed);
    }

    public Capacity plus(Capacity other) {
        return combined(other, Long::sum);
    }

    /** No amount falls below 0. */
    public Capacity less(Capacity other) {
        return combined(other, (mine, theirs) -> Math.max(0, mine - theirs));
    }

    private Capacity combined(Capacity other, LongBinaryOperator operator) {
        SortedMap<String, Long> result = new TreeMap<>(amounts);
        other.amounts.forEach((resource, amount) ->
                result.put(resource, Math.min(MAX_AMOUNT, operator.applyAsLong(amount(resource), amount))));
        result.values().removeIf(amount -> amount == 0);
        return new Capacity(result);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Capacity capacity && amounts.equals(capacity.amounts);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** As in a configuration file: {@code CPU:100 Memory:1024}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        for (Map.Entry<String, Long> entry : amounts.entrySet()) {
            text.add(entry.getKey() + ":" + entry.getValue());
        }
        return text.toString();
    }
}
