package haizea.it.opennebula;

import haizea.formats.template.VmTemplate;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** OpenNebula's VMs and hosts, with its table of states, its charging and its delays. */
final class Cloud {
    static final int HOST_CPU = 200;
    static final int MEMORY = 64;

    /** An accepted order shows only after this, and each state on its way lasts as long. */
    private static final long STEP_MILLIS = 120;

    enum State {
        PENDING(1, 0),
        HOLD(2, 0),
        PROLOG(3, 1),
        BOOT(3, 2),
        RUNNING(3, 3),
        MIGRATE(3, 4),
        SAVE_STOP(3, 5),
        SHUTDOWN(3, 12),
        BOOT_FAILURE(3, 36),
        STOPPED(4, 0),
        SUSPENDED(5, 0),
        DONE(6, 0),
        POWEROFF(8, 0),
        UNDEPLOYED(9, 0);

        final int number;
        final int lcm;

        State(int number, int lcm) {
            this.number = number;
            this.lcm = lcm;
        }

        boolean isCharged() {
            return number == 3 || this == SUSPENDED || this == POWEROFF;
        }
    }

    static final class No extends RuntimeException {
        final int code;

        No(int code, String message) {
            super(message);
            this.code = code;
        }
    }

    static final class Host {
        int id;
        int state = 2;
        int cluster;
        boolean failsBoots;
    }

    static final class Vm {
        final Map<String, Map<String, String>> template = new TreeMap<>();
        final Deque<State> path = new ArrayDeque<>();
        final long createdAt = Instant.now().getEpochSecond();
        int id;
        int owner;
        int cpu;
        int host = -1;
        int load = 50;
        int stays;
        int savesToFail;
        long nextStepAt;
        boolean isLocked;
        String automatic = "!(PIN_POLICY = PINNED)";
        String padding = "";
        State state;
    }

    final NavigableMap<Integer, Host> hosts = new TreeMap<>();
    final NavigableMap<Integer, Vm> vms = new TreeMap<>();
    private final List<String> orders = new ArrayList<>();
    private boolean wasOverbooked;

    synchronized Host addHost() {
        Host host = new Host();
        host.id = hosts.isEmpty() ? 0 : hosts.lastKey() + 1;
        hosts.put(host.id, host);
        return host;
    }

    synchronized Vm allocate(int owner, State state, int cpu, String template) {
        Vm vm = new Vm();
        vm.id = vms.size();
        vm.owner = owner;
        vm.state = state;
        vm.cpu = cpu;
        vms.put(vm.id, vm);
        update(vm.id, template, true);
        return vm;
    }

    /** Makes several changes that no poll sees apart. */
    synchronized void atOnce(Runnable changes) {
        changes.run();
    }

    synchronized Vm vm(int id) {
        catchUp(vms.get(id));
        return Optional.ofNullable(vms.get(id)).orElseThrow(() -> new No(1024, "Error getting virtual machine"));
    }

    synchronized String note(int id, String name) {
        return vm(id).template.getOrDefault("HAIZEA_" + name, Map.of("", "")).get("");
    }

    /** The accepted ones for a VM, but for holds and updates. */
    synchronized List<String> orders(int id) {
        return orders.stream()
                .filter(order -> order.startsWith(id + " "))
                .map(order -> order.split(" ", 2)[1])
                .toList();
    }

    synchronized boolean wasOverbooked() {
        return wasOverbooked;
    }

    synchronized void catchUp() {
        vms.values().forEach(this::catchUp);
    }

    private void catchUp(Vm vm) {
        while (vm != null && !vm.path.isEmpty() && System.currentTimeMillis() >= vm.nextStepAt) {
            vm.state = vm.path.remove();
            vm.nextStepAt += STEP_MILLIS;
            if (vm.state == State.BOOT_FAILURE) {
                vm.template.put("ERROR", Map.of("", vm.nextStepAt + ": DEPLOY: no such bridge"));
            }
        }
    }

    List<Vm> chargedTo(int host) {
        return vms.values().stream()
                .filter(vm -> vm.host == host && vm.state.isCharged())
                .toList();
    }

    private int follow(Vm vm, String order, Set<State> from, State... path) {
        if (vm.isLocked) {
            throw new No(512, "VM is locked.");
        }
        if (!from.contains(vm.state) || !vm.path.isEmpty()) {
            throw new No(2048, "This action is not available for state " + vm.state);
        }
        if (!order.equals("hold")) {
            orders.add(vm.id + " " + order);
        }
        vm.path.addAll(List.of(path));
        vm.nextStepAt = System.currentTimeMillis() + STEP_MILLIS;
        return vm.id;
    }

    /** A disabled host is accepted, and requirements are not looked at. */
    synchronized int deploy(int id, int host, boolean enforces) {
        Vm vm = vm(id);
        boolean fits = fits(vm, host);
        if (!fits && enforces) {
            wasOverbooked = true;
            throw new No(2048, "host [" + host + "] does not have enough capacity.");
        }
        follow(
                vm,
                "deploy " + host,
                Set.of(State.PENDING, State.HOLD, State.STOPPED, State.UNDEPLOYED),
                State.PROLOG,
                State.BOOT,
                hosts.get(host).failsBoots ? State.BOOT_FAILURE : State.RUNNING);
        vm.stays++;
        vm.host = host;
        return id;
    }

    private boolean fits(Vm vm, int host) {
        return vm.cpu
                        + vms.values().stream()
                                .filter(other -> other.host == host
                                        && (other.state.isCharged() || other.path.contains(State.BOOT)))
                                .mapToInt(other -> other.cpu)
                                .sum()
                <= HOST_CPU;
    }

    synchronized int migrate(int id, int host) {
        Vm vm = vm(id);
        wasOverbooked |= !fits(vm, host);
        follow(vm, "migrate " + host, Set.of(State.RUNNING), State.RUNNING);
        vm.state = State.MIGRATE;
        vm.host = host;
        return id;
    }

    synchronized int act(String action, int id) {
        Vm vm = vm(id);
        Set<State> resting = Set.of(
                State.PENDING,
                State.HOLD,
                State.RUNNING,
                State.STOPPED,
                State.SUSPENDED,
                State.POWEROFF,
                State.UNDEPLOYED);
        return switch (action) {
            case "hold" -> {
                follow(vm, action, Set.of(State.PENDING));
                vm.state = State.HOLD;
                yield id;
            }
            case "stop" ->
                follow(
                        vm,
                        action,
                        Set.of(State.RUNNING, State.SUSPENDED),
                        State.SAVE_STOP,
                        State.SAVE_STOP,
                        State.SAVE_STOP,
                        State.SAVE_STOP,
                        vm.savesToFail-- > 0 ? State.RUNNING : State.STOPPED);
            case "poweroff" -> follow(vm, action, Set.of(State.RUNNING), State.SHUTDOWN, State.POWEROFF);
            case "undeploy", "undeploy-hard" ->
                follow(vm, action, Set.of(State.RUNNING, State.POWEROFF), State.SHUTDOWN, State.UNDEPLOYED);
            case "terminate", "terminate-hard" ->
                vm.state.isCharged()
                        ? follow(vm, action, resting, State.SHUTDOWN, State.DONE)
                        : follow(vm, action, resting, State.DONE);
            default -> throw new No(2048, "Action \"" + action + "\" is not supported");
        };
    }

    synchronized int recover(int id, int operation) {
        return follow(
                vm(id),
                "recover " + operation,
                Set.of(State.BOOT_FAILURE),
                operation == 4 ? State.PENDING : operation == 3 ? State.DONE : State.RUNNING);
    }

    synchronized int update(int id, String text, boolean merges) {
        Vm vm = vm(id);
        if (vm.isLocked) {
            throw new No(512, "VM is locked.");
        }
        if (!merges) {
            vm.template.clear();
        }
        new VmTemplate("update", text)
                .attributes()
                .forEach(attribute -> vm.template.put(attribute.name(), attribute.values()));
        return id;
    }
}
