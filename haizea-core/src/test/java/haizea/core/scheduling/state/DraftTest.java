package haizea.core.scheduling.state;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.policy.QueueOrder;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.testing.Lab;
import org.junit.jupiter.api.Test;

class DraftTest {
    private final Lab lab = new Lab();
    private final Lease lease =
            Lease.submitted(Lab.request("ann", Timing.reservation(0, 10, 100), Nodes.of(4, Lab.VM)), 0);
    private SiteModel model;
    private LeaseBook book;

    private Lease plannedUnder(long mostVms) {
        lab.limits = user -> Lab.allowance("all", mostVms, NEVER);
        model = SiteModel.of(new Site(lab.hosts), lab.settings(), 0);
        book = new LeaseBook(
                model.table(),
                model.transfers(),
                new Quotas(model.settings().policies(), model.site(), model.table(), model.overheads()),
                new WaitQueue(new ShapeQueues(model.gangs(), model.planner()), QueueOrder.FCFS),
                (before, after, now) -> {});
        return model.planner().exactly(lease, 10);
    }

    @Test
    void whatWasNotCommittedIsUndoneAndOnlyOneIsOpenAtATime() {
        Lease planned = plannedUnder(4);
        try (Draft draft = book.draft()) {
            draft.replace(lease, planned);
            assertThat(model.planner().exactly(lease, 10)).isNull();
            assertThatIllegalStateException().isThrownBy(book::requireNoDraft);
            assertThatIllegalStateException().isThrownBy(book::draft);
        }

        Lease other = Lease.submitted(lease.request().withId(2), 1);
        assertThat(book.tryToCommit(other, other.planned(planned.slot()))).isTrue();
        assertThat(book.leases()).extracting(Lease::id).containsExactly(2);
    }

    @Test
    void aCommitChecksTheLimitsWhateverMadeThePlan() {
        Lease planned = plannedUnder(3);
        try (Draft draft = book.draft()) {
            draft.replace(lease, planned);
            assertThat(book.tryToCommit(draft).code()).isEqualTo(ReasonCode.LIMIT_VMS);
        }

        assertThat(book.size()).isZero();
        assertThat(model.planner().exactly(lease, 10)).isEqualTo(planned);
    }
}
