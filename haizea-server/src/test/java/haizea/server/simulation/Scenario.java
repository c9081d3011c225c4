package haizea.server.simulation;

import haizea.config.options.PlacementOptions;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.enactment.model.Stored;
import haizea.formats.log.LogLevel;
import haizea.server.simulation.checks.Checker;
import haizea.server.simulation.checks.Narrator;
import haizea.server.simulation.checks.NoOverbooking;
import haizea.server.simulation.checks.NoWorkDeleted;
import haizea.server.simulation.checks.NothingLost;
import haizea.server.simulation.checks.PromisesKept;
import haizea.server.simulation.checks.Recovers;
import haizea.server.simulation.checks.TruthTold;
import haizea.server.simulation.checks.VmsAccountedFor;
import haizea.server.simulation.checks.WatchedStore;
import haizea.server.simulation.checks.WithinLimits;
import haizea.server.simulation.fakes.FakeDisk;
import haizea.server.simulation.fakes.Timeline;
import haizea.server.store.LeaseStore;
import haizea.server.store.disk.DiskStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lab.Flaky;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** All that one seed stands for: a site, its policies, its users and its faults, with the checkers that watch. */
final class Scenario {
    private static final int ROUNDS = 45;

    final World world = new World(0, World.VM, "");
    final FakeDisk disk;
    final Users users;
    final FaultInjector faults;
    final WithinLimits limits = new WithinLimits(world);

    /** Stands between the server and its store, to plant a fault. */
    UnaryOperator<LeaseStore> stores = UnaryOperator.identity();

    /** More than all leases of a seed take, one after another. */
    int mostSecondsToRecover = 6000;

    private final Random random;
    private final List<Checker> checkers = new ArrayList<>();
    private final StringBuilder story;
    private int logTold;

    /** The folder must be empty. Telling the story changes nothing in it. */
    Scenario(int seed, Path folder, boolean tellsStory) throws IOException {
        random = new Random(new SplittableRandom(seed).nextLong());
        story = tellsStory ? new StringBuilder() : null;
        disk = new FakeDisk(folder, random);
        world.config = Policies.draw(random, random.nextInt(4) > 0);
        world.logLevel = LogLevel.STATUS;
        world.tickMillis = 1000;
        world.hosts.storage.keepSeconds = 20;
        world.hosts.guestsObey = random.nextBoolean();
        world.hosts.onAction = action -> tell("HOSTS " + action);
        int percent = new int[] {0, 10, 10, 20, 20, 40, 40, 100}[random.nextInt(8)];
        faults = new FaultInjector(
                world,
                disk,
                random,
                Stream.of(FaultInjector.Fault.values())
                        .filter(any -> random.nextInt(100) < percent)
                        .toList(),
                this::tell);
        users = new Users(world, random, this::tell);
        world.simulatedSite = faults.drawSite();
        IntStream.range(0, world.simulatedSite.hosts().count())
                .forEach(host -> world.hosts.addHost(world.simulatedSite.capacity(host)));
        checkers.addAll(List.of(
                new NoOverbooking(world),
                new NothingLost(world, users),
                new PromisesKept(world, users, faults),
                limits,
                new VmsAccountedFor(world),
                new NoWorkDeleted(world),
                new TruthTold(world, users, faults),
                new Recovers(world, users)));
        if (tellsStory) {
            checkers.add(0, new Narrator(this::tell));
        }
        long journalBytes = random.nextInt(4) == 0 ? 12_000 : 100_000;
        world.opening = checkpointer -> open(checkpointer, journalBytes);
    }

    private LeaseStore open(Executor checkpointer, long journalBytes) throws IOException {
        tell("The server starts");
        Site site = world.config.hasRealHosts()
                ? new Site(Nodes.of(1, Capacity.NOTHING))
                : PlacementOptions.site(world.config, world.simulatedSite);
        StoreCopy backup = faults.takeBackupToRestore();
        if (backup != null) {
            disk.replaceContents(() -> {
                try (LeaseStore empty = DiskStore.open(disk.folder(), site, Long.MAX_VALUE, checkpointer, this::tell)) {
                    backup.writeTo(empty);
                }
            });
            checkers.forEach(checker -> checker.restored(backup));
        }
        LeaseStore store = DiskStore.open(disk.folder(), site, journalBytes, checkpointer, this::tell);
        checkers.forEach(checker -> checker.reopened(store));
        return stores.apply(new WatchedStore(store, checkers));
    }

    /** What each checker found, by its class. An exception that would have ended the server is under its own. */
    Map<Class<?>, Set<String>> run() throws IOException {
        Map<Class<?>, Set<String>> findings = new LinkedHashMap<>();
        try {
            tell((world.config.hasRealHosts() ? "Real" : "Simulated") + " hosts " + world.simulatedSite.hosts() + "; "
                    + faults.kinds);
            world.begin();
            useAndSabotage();
            recover();
            checkers.forEach(Checker::atEnd);
        } catch (RuntimeException e) {
            findings.put(e.getClass(), Set.of(ExceptionUtils.getStackTrace(e)));
        } finally {
            disk.release();
            Flaky.FAILS.remove();
        }
        checkers.stream()
                .filter(checker -> !checker.findings.isEmpty())
                .forEach(checker -> findings.put(checker.getClass(), checker.findings));
        return findings;
    }

    private void useAndSabotage() {
        for (int round = 0; round < ROUNDS; round++) {
            if (world.isUp()) {
                users.act();
                faults.mayTakeBackup();
            }
            if (!faults.kinds.isEmpty() && random.nextInt(5) == 0) {
                faults.strike();
            }
            pass(random.nextInt(3) == 0 ? 0 : random.nextInt(12));
        }
    }

    private void recover() {
        faults.stop();
        tell("The faults stop");
        waitUntil(() -> world.isUp()
                && !faults.isAtWork()
                && world.store.snapshot().records().get(Stored.RESTORED).isEmpty());
        users.askForLittle();
        pass(2);
        waitUntil(() -> {
            skipToTheNextDay();
            return world.store.snapshot().live().isEmpty()
                    && world.store.snapshot().records().all(Stored.VMS).isEmpty()
                    && world.hosts.hosts.values().stream().allMatch(host -> host.running.isEmpty());
        });
    }

    /** Only the later occurrences of series are that far off. */
    private void skipToTheNextDay() {
        Collection<Lease> left = world.store.snapshot().live().values();
        long idle = left.stream()
                .mapToLong(lease -> lease.plan().isEmpty() ? 0 : lease.slot().start() - world.time.seconds())
                .min()
                .orElse(0);
        if (idle > 3600) {
            world.time.step(idle - 60);
        }
    }

    private void waitUntil(BooleanSupplier condition) {
        for (int second = 0; second < mostSecondsToRecover && !condition.getAsBoolean(); second++) {
            pass(1);
        }
    }

    private void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            world.time.runFor(1);
            checkers.forEach(Checker::eachSecond);
        }
    }

    private void tell(String line) {
        if (story != null) {
            story.append(world.log.getBuffer().substring(logTold));
            logTold = world.log.getBuffer().length();
            story.append((double) (world.time.instant().toEpochMilli() - 1000 * Timeline.START) / 1000)
                    .append(' ')
                    .append(line)
                    .append('\n');
        }
    }

    String story() {
        tell("The end, under "
                + world.config.resolved().entrySet().stream()
                        .filter(option -> option.getKey().matches("(scheduling|general.lease-p|limits|enactment).*"))
                        .toList());
        return story.toString();
    }
}
