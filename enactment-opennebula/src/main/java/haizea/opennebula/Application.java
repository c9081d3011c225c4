package haizea.opennebula;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Timing;
import haizea.formats.template.HaizeaAttribute;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The VMs that ask for one lease, oldest first.
 *
 * @param origin from when relative times count
 */
record Application(List<OneVm> vms, HaizeaAttribute asked, long origin) {
    static final String EXTRA_PREFIX = "opennebula-";

    private static final String VMS = EXTRA_PREFIX + "vms";
    private static final String REQUIREMENTS = EXTRA_PREFIX + "requirements";

    /** A start that was missed by no more than a poll and a group's wait costs the lease none of its time. */
    private static final long FORGIVEN_SECONDS = 60;

    static List<String> vmsOf(LeaseRequest request) {
        return request.extras().containsKey(VMS)
                ? List.of(requireNonNull(request.extras().get(VMS)).split(",", -1))
                : List.of();
    }

    static String requirementsOf(LeaseRequest request) {
        return request.extras().getOrDefault(REQUIREMENTS, "");
    }

    /** What every one of the VMs requires. */
    String requirements() {
        return vms.stream()
                .flatMap(vm -> vm.requirements().stream())
                .distinct()
                .map(text -> "(" + text + ")")
                .collect(Collectors.joining(" & "));
    }

    LeaseRequest request(long now) {
        List<NodeSet> sets = new ArrayList<>();
        for (OneVm vm : vms) {
            boolean isAlike =
                    !sets.isEmpty() && sets.get(sets.size() - 1).each().equals(vm.size());
            sets.add(new NodeSet(isAlike ? sets.remove(sets.size() - 1).count() + 1 : 1, vm.size()));
        }
        Map<String, String> extras = new TreeMap<>(
                Map.of(VMS, vms.stream().map(vm -> Integer.toString(vm.id())).collect(Collectors.joining(","))));
        if (!requirements().isEmpty()) {
            extras.put(REQUIREMENTS, requirements());
        }
        LeaseRequest request = asked.lease()
                .nodes(new Nodes(sets))
                .user(vms.get(0).owner())
                .extras(extras)
                .build()
                .toRequest(0, origin);
        return request.with(seenAt(now, request.timing()), request.nodes());
    }

    /** The request arrived when its VM was made, but reaches the scheduler only now. */
    private static Timing seenAt(long now, Timing asked) {
        long seconds = asked.duration();
        long start = asked.start();
        if (asked.type() != LeaseType.ADVANCE_RESERVATION) {
            return new Timing(
                    asked.type(),
                    now,
                    asked.type() == LeaseType.DEADLINE ? Math.max(now, start) : now,
                    seconds,
                    asked.deadline());
        }
        // A start that came while nobody was looking is late and keeps its end, as after an outage.
        boolean wasMissed = start < now && start >= asked.submit();
        long left = now - start <= FORGIVEN_SECONDS ? seconds : start + seconds - now;
        return wasMissed && left > 0 ? Timing.reservation(now, now, left) : Timing.reservation(now, start, seconds);
    }
}
