package haizea.core.scheduling.limits;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.policy.Limits;
import haizea.core.policy.Policies;
import haizea.core.policy.QueueOrder;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.state.Constraint;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds users and groups to their {@link Limits}. Only what a change adds is checked, so a lease that was accepted
 * keeps what it has when a limit is lowered.
 */
public final class Quotas implements Constraint {
    /** The time kept for the lease that is first to wait for an account. */
    private record Turn(AccountLedger ledger, Nodes nodes, Interval time) {}

    private final Limits limits;
    private final QueueOrder order;
    private final Nodes hosts;
    private final SlotTable table;
    private final Overheads overheads;
    private final Map<String, AccountLedger> ledgers = new HashMap<>();
    private final Map<String, List<AccountLedger>> ledgersOfUser = new HashMap<>();
    private final Map<Integer, Lease> counted = new HashMap<>();
    /** For each lease that the open draft has changed: how it is counted outside that draft. */
    private final Map<Integer, Lease> outsideDraft = new HashMap<>();

    public Quotas(Policies policies, Site site, SlotTable table, Overheads overheads) {
        limits = policies.limits();
        order = policies.order();
        hosts = site.hosts();
        this.table = table;
        this.overheads = overheads;
    }

    @Override
    public Runnable count(Lease lease) {
        List<AccountLedger> accounts = accountsOf(lease);
        if (accounts.isEmpty()) {
            return NOTHING_TO_UNDO;
        }
        boolean isLive = lease.stage() != Stage.SUBMITTED && lease.stage() != Stage.FINISHED;
        Lease previous = swap(accounts, lease.id(), isLive ? lease : null);
        boolean isFirst = outsideDraft.putIfAbsent(
                        lease.id(), previous != null ? previous : Lease.submitted(lease.request(), lease.arrival()))
                == null;
        return () -> {
            swap(accounts, lease.id(), previous);
            if (isFirst) {
                outsideDraft.remove(lease.id());
            }
        };
    }

    void committed(Lease lease) {
        outsideDraft.remove(lease.id());
    }

    private @Nullable Lease swap(List<AccountLedger> accounts, int id, @Nullable Lease lease) {
        Lease previous = lease == null ? counted.remove(id) : counted.put(id, lease);
        if (previous != null
                && lease != null
                && previous.request().equals(lease.request())
                && Objects.equals(booking(previous), booking(lease))) {
            return previous;
        }
        if (previous != null) {
            add(accounts, previous, -1);
        }
        if (lease != null) {
            add(accounts, lease, 1);
        }
        return previous;
    }

    private void add(List<AccountLedger> accounts, Lease lease, int sign) {
        Interval booking = booking(lease);
        for (AccountLedger ledger : accounts) {
            ledger.countHours(lease.request(), sign);
            if (booking != null) {
                ledger.book(lease.request().nodes(), booking, sign, table.now());
            }
        }
    }

    /** The limits may now put the leases in other accounts. */
    void recount(Stream<Lease> leases) {
        ledgers.clear();
        ledgersOfUser.clear();
        counted.clear();
        leases.forEach(this::count);
        outsideDraft.clear();
    }

    /** When the lease counts toward what may be had at once. A deadline lease may be moved anywhere in its window. */
    static @Nullable Interval booking(Lease lease) {
        Timing timing = lease.request().timing();
        if (lease.type() == LeaseType.DEADLINE) {
            long start = lease.plan().isEmpty()
                    ? timing.start()
                    : Math.min(timing.start(), lease.slot().start());
            boolean isOver = lease.stage() == Stage.FINISHED || Lifecycle.isEnding(lease);
            return isOver ? null : between(start, timing.deadline());
        }
        if (lease.plan().isEmpty() || lease.stage() == Stage.STOPPING || lease.stage() == Stage.SUSPENDING) {
            return null;
        }
        // Preemption may turn any part of a best-effort slot into a run.
        Slot slot = lease.slot();
        return between(slot.start(), lease.type() == LeaseType.BEST_EFFORT ? slot.end() : slot.runEnd());
    }

    private static @Nullable Interval between(long start, long end) {
        return start < end ? new Interval(start, end) : null;
    }

    @Override
    public @Nullable Reason violation(Lease before, Lease after) {
        if (limits == Limits.NONE || after.outcome() != null || after.request().overridesLimits()) {
            return null;
        }
        LeaseRequest had =
                before.stage() == Stage.SUBMITTED || before.request().overridesLimits() ? null : before.request();
        if (after.request().equals(had)) {
            // A promise that has lost its hosts gets no more than its old time back.
            boolean isRescued = before.plan().isEmpty() && after.type() != LeaseType.BEST_EFFORT;
            return isRescued
                    ? null
                    : excessAtOnce(
                            booking(before),
                            after,
                            after.type() == LeaseType.BEST_EFFORT
                                    && !before.stage().occupiesHosts());
        }
        Reason excess = excessOfRequest(had, after);
        boolean isLarger = had == null || after.request().nodes().exceed(had.nodes());
        Interval kept = isLarger ? null : booking(before);
        excess = excess != null ? excess : excessAtOnce(kept, after, false);
        return excess != null ? excess : delayToAWaiter(kept, after);
    }

    /** What a request or a change adds comes after every lease that waits already, whatever its type or place. */
    private @Nullable Reason delayToAWaiter(@Nullable Interval kept, Lease after) {
        List<Turn> turns = turnsOutsideDraft(after);
        if (turns.isEmpty()) {
            return null;
        }
        hold(turns, 1);
        Reason excess = excessAtOnce(kept, after, false);
        hold(turns, -1);
        return excess == null
                ? null
                : excess.code().because(excess.text() + ", and a queued lease waits for that room");
    }

    /** As offers see them. A turn must not come sooner because the request itself preempts a lease of the account. */
    private List<Turn> turnsOutsideDraft(Lease lease) {
        if (accountsOf(lease).stream().allMatch(ledger -> ledger.waiters.isEmpty())) {
            return List.of();
        }
        List<Runnable> undos = new ArrayList<>();
        outsideDraft.forEach((id, was) -> {
            Lease drafted = swap(accountsOf(was), id, was.stage() == Stage.SUBMITTED ? null : was);
            undos.add(() -> swap(accountsOf(was), id, drafted));
        });
        List<Turn> turns = turnsAheadOf(lease, Long.MAX_VALUE);
        undos.forEach(Runnable::run);
        return turns;
    }

    private void hold(List<Turn> turns, int sign) {
        turns.forEach(turn -> turn.ledger.book(turn.nodes, turn.time, sign, table.now()));
    }

    private @Nullable Reason excessOfRequest(@Nullable LeaseRequest had, Lease lease) {
        Limits.Allowance allowance = limits.of(lease.request().user());
        Timing timing = lease.request().timing();
        if (timing.duration() > allowance.seconds()
                && (had == null || timing.duration() > had.timing().duration())) {
            return ReasonCode.LIMIT_DURATION.because(
                    "a lease may last " + AccountLedger.hours((double) allowance.seconds()) + " hours at most");
        }
        if (timing.start() - table.now() > allowance.advanceSeconds()
                && (had == null || timing.start() > had.timing().start())) {
            return ReasonCode.LIMIT_ADVANCE.because("a lease may start "
                    + AccountLedger.hours((double) allowance.advanceSeconds()) + " hours ahead at most");
        }
        for (AccountLedger ledger : accountsOf(lease)) {
            Reason excess = ledger.excess(had, lease.request());
            if (excess != null) {
                return excess;
            }
        }
        return null;
    }

    /** For the parts of its booking that lie before or after the time that it had. */
    private @Nullable Reason excessAtOnce(@Nullable Interval had, Lease lease, boolean waitsItsTurn) {
        Interval wanted = accountsOf(lease).isEmpty() ? null : booking(lease);
        if (wanted == null) {
            return null;
        }
        long start = Math.max(table.now(), wanted.start());
        Interval sooner = between(start, had == null ? wanted.end() : Math.min(wanted.end(), had.start()));
        Interval later = had == null ? null : between(Math.max(start, had.end()), wanted.end());
        Reason excess = sooner == null ? null : excess(lease, sooner, waitsItsTurn, ledger -> {});
        return excess != null || later == null ? excess : excess(lease, later, waitsItsTurn, ledger -> {});
    }

    /** Why the lease could not run in this window, or null. A commit would say the same. */
    public @Nullable Reason excess(Lease lease, Interval window) {
        return excess(lease, window, true, ledger -> {});
    }

    /** Also names each account that has no room. */
    @Nullable
    Reason excess(Lease lease, Interval window, boolean waitsItsTurn, Consumer<AccountLedger> full) {
        List<AccountLedger> accounts = bindingAccountsOf(lease);
        return accounts.isEmpty()
                ? null
                : besideOthers(lease, waitsItsTurn, () -> {
                    Reason first = null;
                    for (AccountLedger ledger : accounts) {
                        Reason excess = ledger.excess(lease.request().nodes(), window);
                        if (excess != null) {
                            full.accept(ledger);
                            first = requireNonNullElse(first, excess);
                        }
                    }
                    return first;
                });
    }

    /** From now until it would be over, if it began now. */
    public Interval ifStartedNow(Lease lease) {
        return new Interval(table.now(), table.now() + overheads.secondsToFinish(lease));
    }

    /** The first time from which the limits have room for the lease for so long. */
    public long earliest(Lease lease, long from, long seconds) {
        return requireNonNull(besideOthers(lease, true, () -> firstRoom(lease, from, seconds)));
    }

    /** For how long from then the limits have room for a new lease, or never. */
    public long secondsOfRoom(Lease lease, long from) {
        long end = requireNonNull(besideOthers(
                lease,
                true,
                () -> bindingAccountsOf(lease).stream()
                        .mapToLong(ledger -> ledger.roomUntil(lease.request().nodes(), from))
                        .min()
                        .orElse(NEVER)));
        return end == NEVER ? NEVER : end - from;
    }

    /** How long a new lease of these VMs may be whenever it runs, or never. */
    public long longestSeconds(Lease lease) {
        long allowed = lease.request().overridesLimits()
                ? NEVER
                : limits.of(lease.request().user()).seconds();
        return bindingAccountsOf(lease).stream()
                .mapToLong(ledger -> ledger.secondsLeft(lease.request().nodes()))
                .reduce(allowed, Math::min);
    }

    private long firstRoom(Lease lease, long from, long seconds) {
        long start = from;
        long tried;
        do {
            tried = start;
            for (AccountLedger ledger : bindingAccountsOf(lease)) {
                start = ledger.notBefore(lease.request().nodes(), start, seconds);
            }
        } while (start > tried);
        return start;
    }

    /** Asks with the lease's own booking taken out, and the turns of those ahead of it put in. */
    private <T> @Nullable T besideOthers(Lease lease, boolean waitsItsTurn, Supplier<@Nullable T> question) {
        List<AccountLedger> accounts = accountsOf(lease);
        Lease own = swap(accounts, lease.id(), null);
        List<Turn> turns = List.of();
        try {
            if (waitsItsTurn) {
                turns = lease.type() == LeaseType.BEST_EFFORT
                        ? turnsAheadOf(lease, order.rank(lease))
                        : turnsOutsideDraft(lease);
            }
            hold(turns, 1);
            return question.get();
        } finally {
            hold(turns, -1);
            swap(accounts, lease.id(), own);
        }
    }

    private List<Turn> turnsAheadOf(Lease lease, long rank) {
        List<Turn> turns = new ArrayList<>(2);
        for (AccountLedger ledger : accountsOf(lease)) {
            Map.Entry<Long, Lease> first = ledger.waiters.firstEntry();
            if (first != null && first.getValue().id() != lease.id() && first.getKey() < rank) {
                Lease waiter = first.getValue();
                long seconds = overheads.secondsToFinish(waiter);
                long start = firstRoom(waiter, table.now(), seconds);
                turns.add(new Turn(ledger, waiter.request().nodes(), new Interval(start, start + seconds)));
            }
        }
        return turns;
    }

    /** A lease with an override counts in its accounts, but is not held to them. */
    List<AccountLedger> bindingAccountsOf(Lease lease) {
        return lease.request().overridesLimits() ? List.of() : accountsOf(lease);
    }

    List<AccountLedger> accountsOf(Lease lease) {
        return limits == Limits.NONE
                ? List.of()
                : ledgersOfUser.computeIfAbsent(
                        lease.request().user(),
                        user -> limits.of(user).accounts().stream()
                                .map(account -> ledgers.computeIfAbsent(
                                        account.name(), name -> new AccountLedger(account, hosts)))
                                .toList());
    }
}
