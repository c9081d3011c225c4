package haizea.core.scheduling;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.preemption.Preemptor;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.core.scheduling.state.WaitQueue;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers what-if questions. It leaves the plans as it found them. */
public final class Forecaster {
    /** The effort for one forecast of the queue, in steps of the slot table and in leases. */
    private static final long STEPS = 200_000;

    private static final int MOST_FORECAST = 1000;

    /**
     * What would become of a request.
     *
     * @param lease rejected, planned, or queued
     * @param start when it would begin, or never
     * @param displaced the leases that would give way to it
     */
    public record Preview(Lease lease, long start, List<Integer> displaced) {}

    /** A queued lease, with when it would start if every lease took all its time; never if that is not known. */
    public record Waiting(Lease lease, int position, long start, Reason reason) {}

    /** A start, with the longest duration from it, which is never if nothing bounds it. */
    public record Opening(long start, long longestSeconds, boolean preempts) {}

    private final SlotTable table;
    private final LeaseBook book;
    private final WaitQueue queue;
    private final SlotPlanner planner;
    private final Preemptor preemptor;
    private final AdmissionController admission;
    private final Quotas quotas;

    Forecaster(SiteModel model, LeaseBook book, Preemptor preemptor, AdmissionController admission, Quotas quotas) {
        table = model.table();
        planner = model.planner();
        queue = book.queue();
        this.book = book;
        this.preemptor = preemptor;
        this.admission = admission;
        this.quotas = quotas;
    }

    /** Each request as if those before it had been submitted. Their ids must be unused. */
    public List<Preview> preview(List<LeaseRequest> requests) {
        try (Draft draft = book.draft()) {
            List<Preview> previews = new ArrayList<>();
            for (LeaseRequest request : requests) {
                previews.add(preview(draft, Lease.submitted(request, Long.MAX_VALUE >> 2)));
            }
            return previews;
        }
    }

    private Preview preview(Draft draft, Lease lease) {
        int mark = draft.mark();
        Lease decided = admission.decide(draft, lease, lease);
        long start = decided.plan().isEmpty() ? NEVER : decided.slot().runStart();
        return new Preview(
                decided,
                decided.stage() == Stage.QUEUED ? startOfNewcomer(draft, decided) : start,
                draft.netChangesSince(mark).stream()
                        .map(change -> change.after().id())
                        .filter(id -> id != lease.id())
                        .toList());
    }

    private long startOfNewcomer(Draft draft, Lease lease) {
        boolean mayOvertake = queue.size() == 0 || planner.backfills();
        Slot atOnce = mayOvertake ? planner.earliest(lease, table.now(), table.now(), true) : null;
        if (quotas.excess(lease, quotas.ifStartedNow(lease)) != null) {
            return NEVER;
        }
        if (atOnce != null) {
            return atOnce.runStart();
        }
        int mark = draft.mark();
        List<Waiting> ahead = forecast(draft, 0, MOST_FORECAST);
        Slot slot = ahead.size() < queue.size() ? null : planner.earliest(lease, table.now(), NEVER, true);
        draft.rollBackTo(mark);
        return slot == null ? NEVER : slot.runStart();
    }

    /** A part of the queue, in order. Positions count from 1. */
    public List<Waiting> queue(int after, int count) {
        try (Draft draft = book.draft()) {
            return forecast(draft, after, count);
        }
    }

    public Optional<Waiting> waiting(int id) {
        int position =
                (int) queue.inOrder().takeWhile(lease -> lease.id() != id).count();
        return queue(position, 1).stream().findFirst();
    }

    private List<Waiting> forecast(Draft draft, int after, int count) {
        long limit = table.steps() + STEPS;
        List<Waiting> page = new ArrayList<>();
        Iterator<Lease> leases = queue.inOrder().iterator();
        for (int position = 1; leases.hasNext() && page.size() < count; position++) {
            Lease lease = leases.next();
            Reason reason = queue.whyParked(lease);
            Slot slot = null;
            if (reason == null && after < MOST_FORECAST && position <= MOST_FORECAST && table.steps() < limit) {
                slot = planner.earliest(lease, table.now(), NEVER, true);
                reason = slot == null
                        ? ReasonCode.HOSTS_UNAVAILABLE.because("no hosts can hold it as they stand"
                                + planner.hostStates().hindrances(lease))
                        : null;
            }
            if (slot != null) {
                draft.replace(lease, planner.planned(lease, slot));
            }
            if (position > after) {
                page.add(new Waiting(
                        lease,
                        position,
                        slot == null ? NEVER : slot.runStart(),
                        requireNonNullElse(reason, ReasonCode.NO_ROOM.because(shortage(lease, position)))));
            }
        }
        return page;
    }

    private static String shortage(Lease lease, int position) {
        int vms = lease.request().nodes().count();
        return "there is no room yet for its " + (vms == 1 ? "VM" : vms + " VMs")
                + (position == 1
                        ? ""
                        : position == 2
                                ? ", and 1 lease is ahead of it"
                                : ", and " + (position - 1) + " leases are ahead of it");
    }

    /**
     * The first starts for a reservation of like VMs, from its start on. Each is in another stretch of free time. The
     * first may preempt, where that makes it sooner.
     */
    public List<Opening> openings(LeaseRequest request, int count) {
        Lease lease = newcomer(request);
        long from = Math.max(table.now(), request.timing().start());
        List<Opening> openings = new ArrayList<>();
        for (long time = from; openings.size() < count && time != NEVER; ) {
            Opening next = opening(lease, time, false);
            if (next != null) {
                openings.add(next);
            }
            time = next == null || next.longestSeconds == NEVER
                    ? NEVER
                    : next.start + next.longestSeconds - request.timing().duration() + 1;
        }
        long free = openings.isEmpty() ? NEVER : openings.get(0).start;
        Opening sooner = free == from ? null : opening(lease, from, true);
        if (sooner != null && sooner.start < free) {
            openings.add(0, sooner);
        }
        long allowed = quotas.longestSeconds(lease);
        return openings.stream()
                .limit(count)
                .filter(opening -> objection(startingAt(request, opening.start)).isEmpty())
                .map(opening -> new Opening(opening.start, Math.min(allowed, opening.longestSeconds), opening.preempts))
                .toList();
    }

    private static LeaseRequest startingAt(LeaseRequest request, long start) {
        Timing timing = request.timing();
        return request.with(Timing.reservation(timing.submit(), start, timing.duration()), request.nodes());
    }

    /**
     * How long a reservation of these VMs could last from its start, with any preemption; never if nothing bounds it.
     */
    public long longestSeconds(LeaseRequest request) {
        Lease lease = newcomer(request);
        long from = Math.max(table.now(), request.timing().start());
        long onHosts = requireNonNull(withPreemption(lease, from, () -> planner.longestSeconds(lease, from)));
        return Math.min(onHosts, Math.min(quotas.longestSeconds(lease), quotas.secondsOfRoom(lease, from)));
    }

    /** Why no such request is taken, wherever it is put; empty if it would be. */
    public Optional<Reason> objection(LeaseRequest request) {
        Lease lease = newcomer(request);
        try (Draft draft = book.draft()) {
            return Optional.ofNullable(admission.objection(draft, lease, lease));
        }
    }

    /** Under an id that no lease has, so that it takes the place of none in the accounts. */
    private static Lease newcomer(LeaseRequest request) {
        return Lease.submitted(request.withId(-1), 0);
    }

    /** The limits are asked with nobody preempted, since preemption makes room only on hosts. */
    private @Nullable Opening opening(Lease lease, long from, boolean preempts) {
        long start = quotas.earliest(lease, from, lease.remainingSeconds());
        Opening found = preempts
                ? withPreemption(lease, start, () -> onHosts(lease, start, true))
                : onHosts(lease, start, false);
        if (found == null) {
            return null;
        }
        long allowed = quotas.secondsOfRoom(lease, found.start);
        return allowed < lease.remainingSeconds()
                ? opening(lease, found.start, preempts)
                : new Opening(found.start, Math.min(allowed, found.longestSeconds), preempts);
    }

    private @Nullable Opening onHosts(Lease lease, long from, boolean preempts) {
        Slot slot = planner.earliest(lease, from, NEVER, false);
        return slot == null
                ? null
                : new Opening(
                        slot.start(),
                        Math.max(lease.remainingSeconds(), planner.longestSeconds(lease, slot.start())),
                        preempts);
    }

    private <T> @Nullable T withPreemption(Lease lease, long from, Supplier<@Nullable T> question) {
        try (Draft draft = book.draft()) {
            preemptor
                    .candidates(draft, lease, new Interval(from, NEVER))
                    .toList()
                    .forEach(victim -> draft.replace(victim, preemptor.outOfTheWay(victim, from)));
            return question.get();
        }
    }
}
