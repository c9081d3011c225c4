package haizea.core.scheduling.repair;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Outcome;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.hosts.Maintenance;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.preemption.Preemptor;
import haizea.core.scheduling.reservation.DeadlinePlanner;
import haizea.core.scheduling.reservation.PromisePlanners;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.SlotChains;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Clears hosts for maintenance, in one plan: all of it is made, or none. */
public final class MaintenancePlanner {
    public enum Mode {
        /** Only tell what would happen. */
        TRIAL,
        UNLESS_HARMFUL,
        FORCED
    }

    /** What happens to one lease. It is harmful if the lease fails, starts late, ends early or loses work. */
    public record Effect(int lease, boolean isHarmful, String text) {}

    public record Result(Maintenance maintenance, boolean isMade, List<Effect> effects) {}

    private final SlotTable table;
    private final LeaseBook book;
    private final SlotPlanner planner;
    private final Preemptor preemptor;
    private final Relocator relocator;
    private final DeadlinePlanner deadlines;

    public MaintenancePlanner(SiteModel model, LeaseBook book, PromisePlanners promises, Relocator relocator) {
        table = model.table();
        planner = model.planner();
        this.book = book;
        preemptor = promises.preemptor();
        deadlines = promises.deadlines();
        this.relocator = relocator;
    }

    /** A start that is not in the future becomes the first time by which the leases can leave without losing work. */
    public Result close(Maintenance asked, Mode mode) {
        Maintenance wanted = asked.from(Math.max(asked.start(), table.now()));
        Maintenance window = asked.start() > table.now()
                ? asked
                : asked.from(hit(wanted).stream()
                        .mapToLong(lease ->
                                lease.stage() == Stage.STOPPING ? lease.slot().end() : planner.soonestLeaving(lease))
                        .max()
                        .orElse(table.now()));
        try (Draft draft = book.draft()) {
            List<Effect> effects = clear(draft, window);
            boolean isMade = mode == Mode.FORCED
                    || (mode == Mode.UNLESS_HARMFUL && effects.stream().noneMatch(Effect::isHarmful));
            if (isMade) {
                book.commit(draft);
                planner.hostStates().keep(window);
            }
            return new Result(window, isMade, effects);
        }
    }

    private List<Effect> clear(Draft draft, Maintenance window) {
        List<Lease> hit = hit(window);
        hit.forEach(lease -> draft.replace(lease, lifted(lease, window)));
        planner.hostStates().holdFor(window);
        SortedMap<Integer, Effect> effects = new TreeMap<>();
        hit.forEach(lease -> effects.put(lease.id(), resolve(draft, lease, window)));
        for (Draft.Change change : draft.netChanges()) {
            boolean loses = restarts(change.after()) && !restarts(change.before());
            effects.putIfAbsent(
                    change.after().id(),
                    new Effect(
                            change.after().id(),
                            loses,
                            loses ? "loses its work to a lease that moves" : "gives way to a lease that moves"));
        }
        return List.copyOf(effects.values());
    }

    /** For a stored window, before any lease is taken over. */
    public void restore(Maintenance window) {
        planner.hostStates().holdFor(window);
        planner.hostStates().keep(window);
    }

    /** Gives the hosts back. */
    public void open(int id) {
        planner.hostStates().reopen(id);
    }

    /** Those that are up choose first, then exact times, then deadlines. */
    private List<Lease> hit(Maintenance window) {
        return book.leases()
                .filter(lease -> lease.plan().stream().anyMatch(window::hits)
                        || (lease.move() != null
                                && window.hosts().get(lease.move().host())
                                && window.start() < lease.slot().end()))
                .sorted(Comparator.comparing((Lease lease) -> !lease.stage().occupiesHosts())
                        .thenComparing(lease -> lease.type() == LeaseType.DEADLINE)
                        .thenComparingLong(Lease::arrival))
                .toList();
    }

    private Lease lifted(Lease lease, Maintenance window) {
        if (!lease.stage().occupiesHosts()) {
            return lease.queued().withoutDelivery();
        }
        Lease begun = SlotChains.lifted(lease.moving(null));
        Slot slot = lease.slot();
        if (!window.hits(slot)) {
            return begun;
        }
        long runEnd = Math.min(slot.runEnd(), Math.max(table.now(), window.start() - planner.shutdownSeconds(lease)));
        Slot.Ending ending = lease.stage() == Stage.RUNNING ? Slot.Ending.FINISH : slot.ending();
        return begun.with(lease.stage(), List.of(slot.endingWith(ending, runEnd, window.start())));
    }

    private Effect resolve(Draft draft, Lease lease, Maintenance window) {
        Lease lifted = draft.latest(lease);
        if (!lease.stage().occupiesHosts()) {
            Lease planned =
                    lease.type() == LeaseType.BEST_EFFORT ? lifted : relocator.planRest(draft, lifted, lease.slot());
            if (planned != null) {
                return plannedAgain(lease, planned);
            }
            draft.replace(
                    lifted,
                    lifted.finished(Outcome.failed(ReasonCode.MAINTENANCE.because(
                            "its hosts are under maintenance, and no others had room"))));
            return new Effect(lease.id(), true, "fails, since no other hosts have room for it in time");
        }
        if (window.hits(lease.slot()) && moveLive(draft, lease)) {
            return new Effect(lease.id(), false, "moves to other hosts now, while it runs");
        }
        if (Lifecycle.isEnding(lease)) {
            return new Effect(lease.id(), false, "has less time to shut down");
        }
        boolean yields = lease.request().preemptible()
                && (lease.type() == LeaseType.BEST_EFFORT || lease.type() == LeaseType.DEADLINE);
        if (window.hits(lease.slot()) && !yields) {
            return new Effect(lease.id(), true, "ends early, since it can be neither moved nor suspended");
        }
        return giveWay(draft, lease, window);
    }

    private static Effect plannedAgain(Lease was, Lease is) {
        boolean keepsItsEnd = was.type() == LeaseType.ADVANCE_RESERVATION || was.type() == LeaseType.IMMEDIATE;
        long late = keepsItsEnd ? is.slot().runStart() - was.slot().runStart() : 0;
        return new Effect(
                was.id(),
                late > 0,
                late > 0 ? "starts " + late + " s late, since its image must be sent again" : "is planned again");
    }

    private boolean moveLive(Draft draft, Lease lease) {
        if (lease.stage() != Stage.RUNNING || lease.plan().size() > 1) {
            return false;
        }
        int mark = draft.mark();
        Lease off = lease.queued();
        draft.replace(draft.latest(lease), off);
        Placement placement = planner.movedLive(lease);
        if (placement == null) {
            draft.rollBackTo(mark);
            return false;
        }
        draft.replace(off, Lifecycle.goingOnAt(lease, placement, table.now()));
        return true;
    }

    private Effect giveWay(Draft draft, Lease lease, Maintenance window) {
        Lease leaving = window.hits(lease.slot()) && lease.stage() != Stage.STOPPING
                ? preemptor.outOfTheWay(SlotChains.lifted(lease.moving(null)), window.start())
                : draft.latest(lease);
        draft.replace(draft.latest(lease), leaving);
        if (lease.type() == LeaseType.DEADLINE && deadlines.planRest(draft, leaving) == null) {
            Slot slot = leaving.slot();
            Outcome failure = Outcome.failed(ReasonCode.MAINTENANCE.because(
                    "its hosts are under maintenance, and it can no longer meet its deadline"));
            draft.replace(
                    leaving,
                    Lifecycle.stopped(
                                    leaving,
                                    Slot.Ending.ABORT,
                                    table.now(),
                                    Math.min(slot.end(), table.now() + planner.shutdownSeconds(lease)))
                            .with(failure));
            return new Effect(lease.id(), true, "fails, since it could no longer meet its deadline");
        }
        boolean loses = restarts(leaving) && !restarts(lease);
        return new Effect(
                lease.id(),
                loses,
                loses
                        ? "loses its work, and starts over"
                        : window.hits(lease.slot()) ? "is suspended, and goes on later" : "is planned again");
    }

    private static boolean restarts(Lease lease) {
        return !lease.plan().isEmpty() && lease.slot().ending() == Slot.Ending.RESTART;
    }
}
