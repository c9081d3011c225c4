package haizea.core.scheduling;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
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
import haizea.core.policy.Preemption;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.scheduling.settings.SchedulerSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Drives a random site with a random workload, early ends and cancellations. */
final class RandomLab {
    final Lab lab = new Lab();
    final Set<Integer> endedEarly = new HashSet<>();
    private final Random random;

    RandomLab(int seed) {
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

    RandomLab withAnyModule() {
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

    Lab play(int commands) {
        for (int i = 0; i < commands; i++) {
            step();
        }
        return lab.finish();
    }

    void step() {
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
            int image = random.nextInt(5);
            lab.submit(new LeaseRequest(
                    0,
                    timing(now),
                    vms(),
                    random.nextInt(5) > 0,
                    "",
                    image == 4 ? null : new DiskImage("image" + image, 200L * image),
                    Map.of()));
        }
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
