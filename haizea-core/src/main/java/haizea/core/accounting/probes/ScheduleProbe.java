package haizea.core.accounting.probes;

import static java.util.Objects.requireNonNull;

import haizea.core.accounting.Books;
import haizea.core.accounting.Phase;
import haizea.core.accounting.Probe;
import haizea.core.accounting.Step;
import haizea.core.lease.Delivery;
import haizea.core.lease.Lease;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.slottable.Run;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records what each VM really did. A lease's steps are held until it closes, because a restart relabels its runs. */
final class ScheduleProbe implements Probe {
    private static final class History {
        final List<Step> steps = new ArrayList<>();
        long stageBegan;
    }

    private final Books books;
    private final SchedulerSettings settings;
    private final boolean multicast;
    private final Map<Integer, History> histories = new HashMap<>();

    private Overheads overheads;

    ScheduleProbe(Books books, Site site, SchedulerSettings settings) {
        this.books = books;
        this.settings = settings;
        overheads = new Overheads(site, settings);
        multicast = settings.images().multicast();
        books.ledger().recordsSchedule();
        books.ledger().hosts(site.hosts());
    }

    @Override
    public void siteChanged(Site site, Collection<Lease> leases, long now) {
        overheads = new Overheads(site, settings);
        books.ledger().hosts(site.hosts());
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (Delivery.arrives(before, after)) {
            recordTransfer(after.id(), requireNonNull(after.delivery()));
        }
        if (before.stage() == after.stage() && !LiveMove.runsElsewhere(before, after)) {
            return;
        }
        History history = histories.computeIfAbsent(after.id(), id -> new History());
        if (before.stage() != Stage.MIGRATING || after.stage() == Stage.RESUMING) {
            recordStage(history, before, books.sinceStart(now));
        }
        history.stageBegan = books.sinceStart(now);
        LiveMove move = before.move();
        if (move != null && LiveMove.completes(before, after)) {
            history.steps.add(new Step(
                    after.id(),
                    Phase.LIVE_MIGRATE,
                    move.vm(),
                    move.host(),
                    1,
                    1,
                    books.sinceStart(move.start()),
                    history.stageBegan));
        }
        if (before.progress().hasRun() && !after.progress().hasRun()) {
            history.steps.replaceAll(Step::thrownAway);
        }
        if (after.stage() == Stage.STOPPING && after.slot().ending() == Slot.Ending.RETREAT) {
            // It takes no time, and marks the moment at which the half-resumed VMs left memory.
            recordTogether(history, before, Phase.SUSPEND, history.stageBegan);
        } else if (after.stage() == Stage.STOPPING && after.slot().ending() == Slot.Ending.RESTART) {

            history.steps.replaceAll(Step::thrownAway);
        }
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        History history = histories.remove(lease.id());
        if (history != null) {
            recordStage(history, lease, books.sinceStart(now));
            books.ledger().vms(lease.id(), lease.request().nodes());
            history.steps.forEach(books.ledger()::step);
        }
    }

    private void recordTransfer(int lease, Delivery delivery) {
        List<Step> steps = histories.computeIfAbsent(lease, id -> new History()).steps;
        int[] hostOfVm = delivery.placement().hostOfEachVm();
        BitSet sent = delivery.sentVms();
        long seconds = (delivery.end() - delivery.start()) / (multicast ? 1 : sent.cardinality());
        long start = books.sinceStart(delivery.start());
        for (int vm = sent.nextSetBit(0); vm >= 0; vm = sent.nextSetBit(vm + 1)) {
            append(steps, new Step(lease, Phase.TRANSFER, vm, hostOfVm[vm], 1, 1, start, start + seconds));
            start += multicast ? 0 : seconds;
        }
    }

    private void recordStage(History history, Lease lease, long end) {
        if (end == history.stageBegan) {
            return;
        }
        switch (lease.stage()) {
            case RUNNING -> recordTogether(history, lease, Phase.RUN, end);
            case STOPPING -> recordTogether(history, lease, Phase.SHUTDOWN, end);
            case SUSPENDING -> overheads.suspend(lease.slot().placement(), turns(history, lease, Phase.SUSPEND, end));
            case RESUMING -> overheads.resume(lease.slot().placement(), turns(history, lease, Phase.RESUME, end));
            case MIGRATING ->
                overheads.migrate(
                        lease.request(),
                        requireNonNull(lease.progress().savedOn()),
                        lease.slot().placement(),
                        turns(history, lease, Phase.MIGRATE, end));
            default -> {}
        }
    }

    private static void recordTogether(History history, Lease lease, Phase phase, long end) {
        int vm = 0;
        for (Run run : lease.slot().placement().runs()) {
            history.steps.add(new Step(
                    lease.id(), phase, vm, run.firstHost(), run.hosts(), run.vmsPerHost(), history.stageBegan, end));
            vm += run.vms();
        }
    }

    private static Overheads.Turns turns(History history, Lease lease, Phase phase, long stageEnd) {
        return (vm, host, start, end) -> {
            long began = history.stageBegan + start;
            if (began < stageEnd) {
                append(
                        history.steps,
                        new Step(
                                lease.id(),
                                phase,
                                vm,
                                host,
                                1,
                                1,
                                began,
                                Math.min(history.stageBegan + end, stageEnd)));
            }
        };
    }

    private static void append(List<Step> steps, Step step) {
        Step joined = steps.isEmpty() ? null : steps.get(steps.size() - 1).joinedWith(step);
        if (joined == null) {
            steps.add(step);
        } else {
            steps.set(steps.size() - 1, joined);
        }
    }
}
