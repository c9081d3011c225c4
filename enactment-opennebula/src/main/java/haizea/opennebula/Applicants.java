package haizea.opennebula;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.config.options.OpenNebulaOptions;
import haizea.config.options.ServerOptions;
import haizea.core.lease.LeaseState;
import haizea.formats.template.HaizeaAttribute;
import haizea.formats.text.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Sorts the VMs that wait for a lease into complete applications, and says why the others are not. */
final class Applicants {
    static final String WAITING = "Waiting";

    /** Why a VM has no lease. */
    record Obstacle(String state, String reason) {}

    /** The applications are oldest first. */
    record Sorted(List<Application> complete, Map<Integer, Obstacle> obstacles) {}

    /** A group is never shared between owners. */
    private record Group(int owner, String name) {}

    private record Members(List<Integer> ids, long since) {}

    private final Configuration config;
    private final ZoneId zone;
    private Map<Group, Members> lastSeen = Map.of();

    Applicants(Configuration config, ZoneId zone) {
        this.config = config;
        this.zone = zone;
    }

    /** A held VM without the attribute is somebody else's business. */
    static boolean applies(OneVm vm) {
        return vm.state() == OneVm.PENDING || (vm.waits() && !vm.attributes().isEmpty());
    }

    /**
     * Takes VMs that have no lease, oldest first.
     *
     * @param millis a clock that never steps
     */
    Sorted sort(List<OneVm> vms, Collection<OneHost> hosts, ToLongFunction<OneVm> origin, long millis) {
        Sorted sorted = new Sorted(new ArrayList<>(), new HashMap<>());
        Map<Group, List<Application>> groups = new LinkedHashMap<>();
        for (OneVm vm : vms) {
            try {
                Application alone = new Application(List.of(vm), attribute(vm), origin.applyAsLong(vm));
                if (alone.asked().group().isEmpty()) {
                    sorted.complete.add(alone);
                } else {
                    groups.computeIfAbsent(new Group(vm.ownerId(), alone.asked().group()), group -> new ArrayList<>())
                            .add(alone);
                }
            } catch (IllegalArgumentException e) {
                sorted.obstacles.put(
                        vm.id(), new Obstacle(LeaseState.REJECTED.label(), String.valueOf(e.getMessage())));
            }
        }
        Map<Group, Members> seen = new HashMap<>();
        groups.forEach((group, members) -> seen.put(group, gather(group, members, millis, sorted)));
        lastSeen = seen;
        Map<String, Boolean> satisfiable = new HashMap<>();
        sorted.complete.removeIf(application -> {
            boolean hasHost = satisfiable.computeIfAbsent(
                    application.requirements(),
                    text -> hosts.stream().map(OneHost::facts).anyMatch(Requirement.parse(text)));
            if (!hasHost) {
                hold(
                        application.vms(),
                        "no host meets its requirements" + (application.vms().size() > 1 ? " and its group's" : ""),
                        sorted);
            }
            return !hasHost;
        });
        sorted.complete.sort(
                Comparator.comparingInt(application -> application.vms().get(0).id()));
        return sorted;
    }

    private HaizeaAttribute attribute(OneVm vm) {
        HaizeaAttribute asked = new HaizeaAttribute(vm.attributes(), zone);
        if (vm.wantsNetworkChosen()) {
            throw new IllegalArgumentException("a NIC has NETWORK_MODE = auto; name its network instead");
        }
        vm.requirements().forEach(Applicants::check);

        if (asked.groupSize() > (asked.group().isEmpty() ? 1 : config.get(ServerOptions.MAX_VMS))) {
            throw new IllegalArgumentException(
                    asked.group().isEmpty()
                            ? "HAIZEA has a group_size, and needs a group"
                            : "a group may have " + config.get(ServerOptions.MAX_VMS) + " VMs at most");
        }
        return asked;
    }

    private static void check(String requirement) {
        try {
            if (requirement.length() > Requirement.MOST_CHARACTERS) {
                throw new IllegalArgumentException("the limit is " + Requirement.MOST_CHARACTERS + " characters");
            }
            // As it stands, and in the parentheses that join it to others.
            Requirement.parse(requirement);
            Requirement.parse("(" + requirement + ")");
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the requirement " + Words.quote(requirement) + " cannot be read: " + e.getMessage(), e);
        }
    }

    private Members gather(Group group, List<Application> members, long millis, Sorted sorted) {
        Application oldest = members.get(0);
        List<Application> alike = new ArrayList<>();
        for (Application member : members) {
            if (member.asked().agreesWith(oldest.asked())) {
                alike.add(member);
            } else {
                hold(
                        member.vms(),
                        "its HAIZEA differs from that of VM "
                                + oldest.vms().get(0).id() + " in its group",
                        sorted);
            }
        }
        List<Integer> ids =
                alike.stream().map(member -> member.vms().get(0).id()).toList();
        Members last = lastSeen.get(group);
        boolean isUnchanged = last != null && last.ids.equals(ids);
        int size = oldest.asked().groupSize();
        // Two polls must agree as well, since one may have missed a VM.
        boolean isQuiet =
                isUnchanged && millis - requireNonNull(last).since >= 1000 * config.get(OpenNebulaOptions.GROUP_QUIET);
        int each = size > 0 ? size : (int) Math.min(alike.size(), config.get(ServerOptions.MAX_VMS));
        for (int from = 0; from < alike.size(); from += each) {
            List<Application> part = alike.subList(from, Math.min(alike.size(), from + each));
            List<OneVm> vms = part.stream().map(member -> member.vms().get(0)).toList();
            if (size > 0 ? vms.size() == size : isQuiet) {
                sorted.complete.add(
                        new Application(vms, oldest.asked(), part.get(0).origin()));
            } else {
                hold(
                        vms,
                        size > 0
                                ? "its group has " + vms.size() + " of " + size + " VMs"
                                : "more VMs may join its group",
                        sorted);
            }
        }
        return isUnchanged ? requireNonNull(last) : new Members(ids, millis);
    }

    private static void hold(List<OneVm> vms, String reason, Sorted sorted) {
        vms.forEach(vm -> sorted.obstacles.put(vm.id(), new Obstacle(WAITING, reason)));
    }
}
