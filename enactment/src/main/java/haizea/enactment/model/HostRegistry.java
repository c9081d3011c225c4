package haizea.enactment.model;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Capacity;
import haizea.formats.records.Records;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Numbers the hosts for good, and remembers their capacity and their disks' speed. */
public final class HostRegistry {
    /** With less, the fixed cost of an action hides the disk's speed. */
    private static final long LEAST_TELLING_MEGABYTES = 64;

    private static final double RECOVERY = 0.25;

    private final List<Stored.Host> hosts = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();

    public HostRegistry(Records stored) {
        stored.get(Stored.HOSTS).ifPresent(known -> known.hosts().forEach(this::add));
    }

    private void add(Stored.Host host) {
        numbers.put(host.name(), hosts.size());
        hosts.add(host);
    }

    public void enrol(String name) {
        if (!numbers.containsKey(name)) {
            add(new Stored.Host(name, Map.of(), 0, 0));
        }
    }

    public List<Stored.Host> hosts() {
        return List.copyOf(hosts);
    }

    public String name(int number) {
        return hosts.get(number).name();
    }

    public int number(String name) {
        enrol(name);
        return requireNonNull(numbers.get(name));
    }

    public BitSet numbers(Stream<String> names) {
        BitSet set = new BitSet();
        names.filter(numbers::containsKey).forEach(name -> set.set(number(name)));
        return set;
    }

    /** A host that we use does not shrink, which would start its leases over. What it lacks counts as foreign use. */
    public void resize(String name, Capacity reported, boolean isInUse) {
        Stored.Host was = hosts.get(number(name));
        Capacity capacity = reported.plus(isInUse ? new Capacity(was.capacity()).less(reported) : Capacity.NOTHING);
        hosts.set(number(name), new Stored.Host(name, capacity.amounts(), was.saveRate(), was.restoreRate()));
    }

    public void learn(String name, boolean isSave, long megabytes, long millis) {
        if (megabytes >= LEAST_TELLING_MEGABYTES) {
            Stored.Host was = hosts.get(number(name));
            double rate = 1000.0 * (double) megabytes / (double) Math.max(1, millis);
            hosts.set(
                    number(name),
                    new Stored.Host(
                            name,
                            was.capacity(),
                            isSave ? blend(was.saveRate(), rate) : was.saveRate(),
                            isSave ? was.restoreRate() : blend(was.restoreRate(), rate)));
        }
    }

    /** A slow one is believed at once and a fast one by degrees, since planning too little time costs work. */
    private static double blend(double known, double measured) {
        return known == 0 || measured < known ? measured : known + RECOVERY * (measured - known);
    }
}
