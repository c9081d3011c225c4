package haizea.core.scheduling.reservation;

import haizea.core.scheduling.preemption.Preemptor;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.search.SlotPlanner;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.SlotTable;

/** The planners for leases that are accepted or rejected at once. They make room in the same ways. */
public record PromisePlanners(Preemptor preemptor, ReservationPlanner reservations, DeadlinePlanner deadlines) {
    public static PromisePlanners of(SiteModel model, LeaseBook book) {
        SlotTable table = model.table();
        SlotPlanner planner = model.planner();
        Preemptor preemptor =
                new Preemptor(table, book, planner, model.settings().policies());
        Replanner replanner = new Replanner(table, book, planner, preemptor, model.ranking(), model.settings());
        TransferCompactor compactor = new TransferCompactor(table, model.transfers(), book);
        return new PromisePlanners(
                preemptor,
                new ReservationPlanner(model.site(), table, planner, preemptor, replanner, compactor),
                new DeadlinePlanner(table, book, planner, preemptor, replanner, model.settings()));
    }
}
