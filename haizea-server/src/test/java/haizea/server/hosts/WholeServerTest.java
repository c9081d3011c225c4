package haizea.server.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random leases under random faults. {@code -Dseeds=N} tries more, and {@code -Dseed=N} replays one. */
class WholeServerTest {
    private static final List<String> POLICIES = List.of("greedy", "genetic", "threshold", "reactive", "hill-climbing");

    static IntStream seeds() {
        Integer only = Integer.getInteger("seed");
        return only != null ? IntStream.of(only) : IntStream.range(0, Integer.getInteger("seeds", 60));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nobodyIsHarmedAndAllEndsOnceFaultsStop(int seed) {
        Random random = new Random(seed * 7919L);
        World world = new World(
                2 + random.nextInt(3),
                Capacity.of(100L * (1 + random.nextInt(3)), 1024),
                "migration: " + List.of("yes", "no", "yes-notransfer").get(random.nextInt(3))
                        + (seed % 3 == 0 ? "\nqueue-order: responsive\ntrial-run: 15\nleast-run: 5" : "")
                        + "\npolicy-host-selection: " + POLICIES.get(random.nextInt(POLICIES.size()))
                        + "\n[placement]\nbalance-interval: 20\nmigration-cooldown: 20\n");
        world.delay = () -> random.nextInt(20) == 0 ? random.nextInt(6000) : random.nextInt(300);
        int troublePercent = random.nextInt(25);
        world.hosts.trouble = (action, host, isDone) -> random.nextInt(100) < troublePercent;
        world.hosts.guestsObey = random.nextBoolean();
        world.hosts.onDiscard = name -> {
            Lease lease = world.lease(Integer.parseInt(name.substring(0, name.indexOf('-'))));
            if (lease.stage() != Stage.FINISHED
                    || world.time.seconds() < lease.request().timing().submit() + FakeHypervisor.KEEP_SECONDS) {
                world.hosts.harms.add(name + " lost its last disk too soon");
            }
        };
        List<CompletableFuture<Integer>> asked = new ArrayList<>();
        world.start();
        for (int round = 0; round < 60; round++) {
            if (world.isUp()) {
                ask(world, random, asked);
            }
            strike(world, random);
            world.time.runFor(random.nextInt(15));
        }
        world.hosts.trouble = (action, host, isDone) -> false;
        world.hosts.hosts.values().forEach(host -> {
            host.isReachable = true;
            host.foreign = Capacity.NOTHING;
        });
        world.delay = () -> 50;
        world.start();
        for (int wait = 0;
                wait < 100
                        && !(world.store.snapshot().live().isEmpty()
                                && world.store.snapshot().notes("vms/").isEmpty());
                wait++) {
            world.time.runFor(60);
        }

        String story = world.log + "\n" + world.hosts.done;
        assertThat(world.hosts.harms).as(story).isEmpty();
        assertThat(world.store.snapshot().live()).as(story).isEmpty();
        asked.stream()
                .filter(CompletableFuture::isDone)
                .forEach(id -> assertThat(world.lease(id.join()).outcome()).isNotNull());
        assertThat(world.hosts.hosts.values()).as(story).allSatisfy(host -> {
            assertThat(host.running).isEmpty();
            assertThat(host.disks).isEmpty();
            assertThat(host.memories).isEmpty();
        });
    }

    private static void ask(World world, Random random, List<CompletableFuture<Integer>> asked) {
        long seconds = 5 + random.nextInt(120);
        long wait = random.nextInt(90);
        int vms = 1 + random.nextInt(3);
        int victim = 1 + random.nextInt(asked.size() + 1);
        switch (random.nextInt(10)) {
            case 0, 1 -> asked.add(world.submit(now -> Timing.bestEffort(now, seconds), vms));
            case 2, 3 -> asked.add(world.submit(now -> Timing.reservation(now, now + wait, seconds / 2), vms));
            case 4 -> asked.add(world.submit(now -> Timing.immediate(now, seconds), vms));
            case 5 ->
                asked.add(world.submit(now -> Timing.byDeadline(now, now, seconds, now + seconds + 3 * wait), vms));
            case 6 -> world.ask(change -> change.scheduler().cancel(victim));
            case 7 ->
                world.ask(change -> change.scheduler()
                        .change(victim, request -> request.with(request.timing(), Nodes.of(vms, World.VM))));
            case 8 ->
                world.ask(change -> change.scheduler()
                        .change(victim, request -> request.with(request.timing().lasting(seconds), request.nodes())));
            default -> {}
        }
    }

    private static void strike(World world, Random random) {
        List<FakeHypervisor.Host> hosts = List.copyOf(world.hosts.hosts.values());
        FakeHypervisor.Host host = hosts.get(random.nextInt(hosts.size()));
        switch (random.nextInt(30)) {
            case 0, 1, 2 -> world.start();
            case 3 -> world.kill();
            case 4 -> host.isReachable = false;
            case 5, 6, 7, 8 -> hosts.forEach(each -> each.isReachable = true);
            case 9, 10 ->
                host.running.keySet().stream().findFirst().ifPresent(vm -> world.hosts.end(vm, random.nextBoolean()));
            case 11 -> host.foreign = random.nextBoolean() ? World.VM : Capacity.NOTHING;
            case 12 -> world.time.stepSeconds += random.nextInt(100);
            default -> {}
        }
    }
}
