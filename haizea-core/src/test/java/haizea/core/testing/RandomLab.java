package haizea.core.testing;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.LoadLimit;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.placement.Baselines;
import haizea.core.placement.BatchGenetic;
import haizea.core.placement.BatchHeuristic;
import haizea.core.placement.GeneticBalancing;
import haizea.core.placement.HillClimbing;
import haizea.core.placement.HostSelection;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.Threshold;
import haizea.core.policy.FairShare;
import haizea.core.policy.Limits;
import haizea.core.policy.Preemption;
import haizea.core.policy.QueueOrder;
import haizea.core.policy.Responsive;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.scheduling.settings.SchedulerSettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Drives a random site with a random workload, early ends and cancellations. */
public final class RandomLab {
    public static final String SEEDS = "haizea.core.testing.RandomLab#seeds";
    static final List<String> USERS = List.of("ann", "bob", "cy");

    public final Lab lab = new Lab();
    public final Set<Integer> endedEarly = new HashSet<>();
    private final Random random;

    public RandomLab(int seed) {
        random = new Random(seed * 104_729L);
        lab.hosts = new Nodes(Stream.generate(() -> new NodeSet(2 + random.nextInt(4), capacity(3)))
                .limit(1 + random.nextInt(3))
                .toList());
        lab.reservations = any(0, 1, 3, Integer.MAX_VALUE);
        lab.suspension = any(SchedulerSettings.Suspension.ALL, any(SchedulerSettings.Suspension.values()));
        lab.migration = any(SchedulerSettings.Migration.YES, any(SchedulerSettings.Migration.values()));
        lab.forcedThreshold = any(OptionalLong.empty(), OptionalLong.of(0), OptionalLong.of(200));
        lab.oneDisk = random.nextInt(4) == 0;
        lab.commandSeconds = any(0, 0, 3);
        lab.shutdownSeconds = any(0, 0, 25);
        lab.preemption =
                random.nextInt(5) == 0 ? Preemption.NONE : any(Preemption.RESERVATIONS_PREEMPT, Preemption.DEADLINE);
        lab.planning =
                any(SchedulerSettings.DeadlinePlanning.BACKFILL, any(SchedulerSettings.DeadlinePlanning.values()));
        lab.images = new ImageSettings(
                random.nextInt(3) == 0,
                random.nextBoolean(),
                random.nextInt(4) > 0,
                OptionalLong.empty(),
                any(0, 700, 5000));
        lab.hostSelection = any(HostSelection.values());
    }

    /** More seeds with {@code -Dseeds=N}. */
    public static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 250));
    }

    public RandomLab withAnyOrder() {
        int order = random.nextInt(3);
        lab.order = site -> List.of(
                        QueueOrder.FCFS,
                        new FairShare(site, 1000),
                        new Responsive(site, new QueueOrder.Trials(100, 20)))
                .get(order);
        return this;
    }

    /** Each kind of limit, or not, for each user and for a group of two. Some requests then have an override. */
    public RandomLab withAnyLimits() {
        Limits.Account group = account("group lab");
        Map<String, Limits.Allowance> allowances = new HashMap<>();
        for (String user : USERS) {
            Limits.Account own = account("user " + user);
            allowances.put(
                    user,
                    new Limits.Allowance(
                            any(NEVER, 2500L),
                            any(NEVER, 1200L),
                            random.nextInt(4) > 0,
                            any(1.0, 3.0),
                            user.equals("cy") ? List.of(own) : List.of(own, group)));
        }
        lab.limits = allowances::get;
        return this;
    }

    private Limits.Account account(String name) {
        return new Limits.Account(
                name,
                new Limits.Bounds(
                        any(NEVER, 3L, 6L), any(Map.of(), Map.of(Capacity.MEMORY, 3072L), Map.of(Capacity.CPU, 700L))),
                any(1.0, 1.0, 0.5),
                new Limits.Bounds(any(NEVER, NEVER, 4L), any(Map.of(), Map.of(), Map.of(Capacity.MEMORY, 4000L))));
    }

    public RandomLab withAnyModule() {
        LoadLimit limit = new LoadLimit(0.8, 0.5);
        PlacementModule threshold = new Threshold(limit, 0.4);
        lab.hostSelection = any(
                threshold,
                new GeneticBalancing(new GeneticBalancing.Settings(0.5, 0.01, 6, 3, 0.9), 1),
                new HillClimbing(new Site(lab.hosts), new HillClimbing.Settings(0.3, 0.1, 1000)),
                Baselines.reactive(0.6),
                Baselines.random(1),
                Baselines.roundRobin(),
                Baselines.shortestQueue());
        lab.limit = lab.hostSelection == threshold ? limit : null;
        lab.mapper = any(null, null, BatchHeuristic.MIN_MIN, new BatchGenetic(4, 3, 1));
        return this;
    }

    public Lab play(int commands) {
        for (int i = 0; i < commands; i++) {
            step();
        }
        return lab.finish();
    }

    public void step() {
        long now = lab.scheduler().now() + any(0, 1, random.nextInt(40), random.nextInt(900));
        lab.at(now);
        List<Lease> live = lab.scheduler().unfinished();
        Lease someone = live.isEmpty() ? null : live.get(random.nextInt(live.size()));
        int dice = random.nextInt(10);
        if (dice == 0 && someone != null && someone.outcome() == null) {
            lab.cancel(someone.id());
        } else if (dice <= 3 && someone != null && someone.stage() == Stage.RUNNING) {
            endedEarly.add(someone.id());
            lab.endEarly(someone.id());
        } else {
            lab.submit(request());
        }
    }

    public LeaseRequest request() {
        int image = random.nextInt(5);
        LeaseRequest request = new LeaseRequest(
                0,
                timing(lab.scheduler().now()),
                vms(),
                random.nextInt(5) > 0,
                "",
                image == 4 ? null : new DiskImage("image" + image, 200L * image),
                Map.of());
        return lab.limits == Limits.NONE
                ? request
                : request.ownedBy(USERS.get(random.nextInt(USERS.size())))
                        .withOverride(random.nextInt(15) == 0 ? "root" : null);
    }

    /** Overlapping reservations, with the next ids. */
    public List<LeaseRequest> series() {
        LeaseRequest like = request();
        long now = lab.scheduler().now();
        long step = 1 + random.nextInt(800);
        return IntStream.rangeClosed(1, 2 + random.nextInt(3))
                .mapToObj(n -> like.withId(lab.leases.size() + n)
                        .with(
                                Timing.reservation(
                                        now, now + n * step, like.timing().duration()),
                                like.nodes()))
                .toList();
    }

    public LeaseRequest changed(LeaseRequest request) {
        Timing was = request.timing();
        return switch (random.nextInt(3)) {
            case 0 -> request.with(was.lasting(1 + random.nextLong(2 * was.duration())), request.nodes());
            case 1 ->
                request.with(
                        new Timing(
                                was.type(),
                                was.submit(),
                                was.start()
                                        + (was.type() == LeaseType.ADVANCE_RESERVATION ? random.nextInt(-200, 900) : 0),
                                was.duration(),
                                was.deadline() == NEVER ? NEVER : was.deadline() + random.nextInt(-900, 900)),
                        request.nodes());
            default ->
                request.nodes().sets().size() > 1
                        ? request
                        : request.with(
                                was,
                                Nodes.of(1 + random.nextInt(5), request.nodes().get(0)));
        };
    }

    private Timing timing(long now) {
        long seconds = 1 + random.nextInt(any(60, 2000, 5000));
        return switch (random.nextInt(11)) {
            case 0 -> Timing.immediate(now, seconds);
            case 1, 2, 3 -> Timing.reservation(now, now + random.nextInt(any(1, 60, 2000)), seconds);
            case 4, 5, 6 -> {
                long start = now + random.nextInt(any(1, 2000));
                yield Timing.byDeadline(now, start, seconds, start + seconds + random.nextInt(any(100, 9000)));
            }
            default -> Timing.bestEffort(now, seconds);
        };
    }

    private Nodes vms() {
        return new Nodes(Stream.generate(() -> new NodeSet(1 + random.nextInt(any(1, 5)), capacity(2)))
                .limit(any(1, 1, 1, 2))
                .toList());
    }

    private Capacity capacity(int most) {
        return Capacity.of(100L * (1 + random.nextInt(most)), 512L * (1 + random.nextInt(most)));
    }

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
