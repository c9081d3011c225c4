package haizea.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.config.options.Configuration;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Site;
import haizea.core.scheduling.Scheduler;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.Survey;
import haizea.enactment.spi.VmObservation;
import haizea.server.engine.Enactor;
import haizea.server.simulation.checks.Checker;
import haizea.server.simulation.checks.NoOverbooking;
import haizea.server.simulation.checks.NoWorkDeleted;
import haizea.server.simulation.checks.NothingLost;
import haizea.server.simulation.checks.PromisesKept;
import haizea.server.simulation.checks.Recovers;
import haizea.server.simulation.checks.TruthTold;
import haizea.server.simulation.checks.VmsAccountedFor;
import haizea.server.simulation.checks.WithinLimits;
import haizea.server.simulation.fakes.FakeStorage;
import haizea.server.store.Batch;
import haizea.server.store.LeaseStore;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each checker finds a fault that is planted between the server's real parts, within a few seeds. */
class PlantedFaultTest {
    private static final int MOST_SEEDS = 2000;

    private interface Call {
        Object proceed() throws ReflectiveOperationException;
    }

    private interface Interceptor {
        Object call(Object[] arguments, Call real) throws ReflectiveOperationException;
    }

    private enum Plant {
        SYNC_DOES_NOTHING(NothingLost.class, "reopened with other contents", FaultInjector.Fault.POWER_LOSS),
        REJECTIONS_ARE_NOT_STORED(NothingLost.class, "was answered with"),
        HOSTS_SEEM_LARGER(NoOverbooking.class, "is overbooked from"),
        MAINTENANCE_IS_FORGOTTEN(NoOverbooking.class, "during its maintenance"),
        SURVEYS_MISS_VMS_AND_HOSTS_FILL(NoOverbooking.class, "a host is overbooked by"),
        SURVEYS_MISS_VMS_AND_ONE_STARTS_AGAIN(VmsAccountedFor.class, "runs twice", FaultInjector.Fault.FOREIGN_VMS),
        SURVEYS_MISS_VMS_AND_ONE_STAYS(VmsAccountedFor.class, "still run on"),
        DISKS_ARE_NOT_DELETED(VmsAccountedFor.class, "are left on"),
        OTHER_COPIES_ARE_DELETED(NoWorkDeleted.class, "was deleted too soon", FaultInjector.Fault.HOST_FAILURE),
        SURVEYS_HIDE_IDS(NoWorkDeleted.class, "which a host knows", FaultInjector.Fault.RESTORE),
        SHUTDOWNS_PASS_FOR_THE_GUESTS_OWN(TruthTold.class, "ended early as done", FaultInjector.Fault.HOST_SHUTDOWN),
        STARTS_ARE_TAKEN_FROM_THE_PLAN(TruthTold.class, "is said to have started"),
        RUNS_ARE_CUT_SHORT(PromisesKept.class, "nobody was told"),
        HOSTS_ARE_ALWAYS_SLOW(PromisesKept.class, "lacked its VMs"),
        EVERY_RUN_IS_BELIEVED(PromisesKept.class, "never ran", FaultInjector.Fault.CLOCK_FORWARD),
        VM_LIMITS_ARE_IGNORED(WithinLimits.class, "VMs"),
        RESOURCE_LIMITS_ARE_IGNORED(WithinLimits.class, "Memory"),
        HOURS_ARE_IGNORED(WithinLimits.class, "has booked"),
        DURATIONS_ARE_IGNORED(WithinLimits.class, "too long"),
        ADVANCES_ARE_IGNORED(WithinLimits.class, "too far ahead"),
        A_FULL_DISK_STAYS_FULL(Recovers.class, "a new lease does not run", FaultInjector.Fault.FULL_DISK),
        HOSTS_NEVER_COME_BACK(Recovers.class, "never finish");

        final Class<? extends Checker> checker;
        final String finding;

        /** Seeds without these faults could not show it, and are passed over. */
        final List<FaultInjector.Fault> needs;

        Plant(Class<? extends Checker> checker, String finding, FaultInjector.Fault... needs) {
            this.checker = checker;
            this.finding = finding;
            this.needs = List.of(needs);
        }
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void isFound(Plant plant) {
        assertThat(IntStream.range(0, MOST_SEEDS).anyMatch(seed -> Uncheck.get(() -> finds(plant, seed))))
                .isTrue();
    }

    private boolean finds(Plant plant, int seed) throws IOException {
        Scenario scenario = new Scenario(seed, Files.createTempDirectory(folder, "run"), false);
        if (!scenario.faults.kinds.containsAll(plant.needs)) {
            return false;
        }
        scenario.mostSecondsToRecover = plant.checker == Recovers.class ? 600 : 100;
        plant(plant, scenario, scenario.world);
        return scenario.run().getOrDefault(plant.checker, Set.of()).stream()
                .anyMatch(finding -> finding.contains(plant.finding));
    }

    private static void plant(Plant plant, Scenario scenario, World world) {
        switch (plant) {
            case SYNC_DOES_NOTHING -> scenario.disk.ignoresSync = true;
            case REJECTIONS_ARE_NOT_STORED ->
                scenario.stores = faulty(LeaseStore.class, "append", (arguments, real) -> {
                    Batch batch = (Batch) arguments[0];
                    List<Lease> kept = batch.leases().stream()
                            .filter(lease -> lease.state() != LeaseState.REJECTED)
                            .toList();
                    arguments[0] = new Batch(batch.epoch(), batch.sequence(), batch.time(), kept, batch.records());
                    return real.proceed();
                });
            case HOSTS_SEEM_LARGER -> {
                Site larger = new Site(world.simulatedSite.hosts().with(Capacity.CPU, 400));
                world.enactors = faulty(
                        Enactor.class,
                        "site",
                        (arguments, real) -> world.config.hasRealHosts() ? real.proceed() : larger);
            }
            case MAINTENANCE_IS_FORGOTTEN ->
                world.enactors =
                        beforeEachStep(scheduler -> scheduler.maintain().open(1));

            case RUNS_ARE_CUT_SHORT ->
                world.enactors = beforeEachStep(scheduler -> scheduler.endEarly((int) (scheduler.now() % 20)));
            case HOSTS_ARE_ALWAYS_SLOW -> world.slowness = supervisor -> 6000;
            case EVERY_RUN_IS_BELIEVED -> world.enactors = faulty(Enactor.class, "cameUp", (arguments, real) -> true);
            case VM_LIMITS_ARE_IGNORED,
                    RESOURCE_LIMITS_ARE_IGNORED,
                    HOURS_ARE_IGNORED,
                    DURATIONS_ARE_IGNORED,
                    ADVANCES_ARE_IGNORED -> {
                scenario.limits.pin();
                world.config = Configuration.of(world.config.hasRealHosts() ? "[general]\nmode: libvirt" : "");
            }
            case A_FULL_DISK_STAYS_FULL -> {
                AtomicBoolean hasRoom = new AtomicBoolean(true);
                scenario.stores = faulty(LeaseStore.class, "hasRoom", (arguments, real) -> {
                    hasRoom.compareAndSet(true, (Boolean) real.proceed());
                    return hasRoom.get();
                });
            }
            case HOSTS_NEVER_COME_BACK -> world.enactors = beforeEachStep(scheduler -> scheduler.reportHost(0, false));
            case STARTS_ARE_TAKEN_FROM_THE_PLAN ->
                world.enactors = faulty(Enactor.class, "confirmsRuns", (arguments, real) -> false);
            default -> plantInHosts(plant, world);
        }
    }

    private static void plantInHosts(Plant plant, World world) {
        FakeStorage storage = world.hosts.storage;
        world.hypervisors = switch (plant) {
            case DISKS_ARE_NOT_DELETED -> disks(storage, "delete", (arguments, real) -> null);
            case OTHER_COPIES_ARE_DELETED ->
                disks(storage, "setAside", (arguments, real) -> {
                    try {
                        storage.delete((String) arguments[0], (String) arguments[1]);
                    } catch (IOException e) {
                        throw new InvocationTargetException(e);
                    }
                    return Optional.empty();
                });
            case SURVEYS_HIDE_IDS -> surveys(survey -> new Survey(survey.hosts(), survey.vms(), survey.disks(), 0));
            case SHUTDOWNS_PASS_FOR_THE_GUESTS_OWN ->
                surveys(survey -> withVms(
                        survey,
                        survey.vms().stream()
                                .map(vm -> vm.status() == VmObservation.Status.HALTED
                                        ? VmObservation.of(vm.name(), vm.host(), VmObservation.Status.POWERED_OFF, "")
                                        : vm)
                                .toList()));
            default -> surveys(survey -> withVms(survey, List.of()));
        };
    }

    private static UnaryOperator<Hypervisor> disks(Disks disks, String method, Interceptor fault) {
        return faulty(
                Hypervisor.class,
                "disks",
                (arguments, real) ->
                        Optional.of(faulty(Disks.class, method, fault).apply(disks)));
    }

    private static UnaryOperator<Hypervisor> surveys(UnaryOperator<Survey> fault) {
        return faulty(
                Hypervisor.class,
                "open",
                (arguments, real) -> ((List<?>) real.proceed())
                        .stream()
                                .map(Hypervisor.Source.class::cast)
                                .map(faulty(
                                        Hypervisor.Source.class,
                                        "survey",
                                        (same, survey) -> fault.apply((Survey) survey.proceed())))
                                .toList());
    }

    private static Survey withVms(Survey survey, List<VmObservation> vms) {
        return new Survey(survey.hosts(), vms, survey.disks(), survey.lastLease());
    }

    private static UnaryOperator<Enactor> beforeEachStep(Consumer<Scheduler> meddling) {
        return faulty(Enactor.class, "report", (arguments, real) -> {
            meddling.accept((Scheduler) arguments[0]);
            return real.proceed();
        });
    }

    /** The same part, but for one method. */
    private static <T> UnaryOperator<T> faulty(Class<T> type, String name, Interceptor fault) {
        return part -> type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Call real = () -> method.invoke(part, arguments);
                    try {
                        return method.getName().equals(name) ? fault.call(arguments, real) : real.proceed();
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
