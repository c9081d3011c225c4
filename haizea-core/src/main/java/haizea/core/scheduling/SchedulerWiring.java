package haizea.core.scheduling;

import haizea.core.lease.LeaseListener;
import haizea.core.lease.Site;
import haizea.core.placement.PlacementModule;
import haizea.core.policy.Policies;
import haizea.core.policy.QueueOrder;
import haizea.core.scheduling.besteffort.BestEffortScheduler;
import haizea.core.scheduling.limits.Pricer;
import haizea.core.scheduling.limits.Quotas;
import haizea.core.scheduling.repair.Balancer;
import haizea.core.scheduling.repair.Corrections;
import haizea.core.scheduling.repair.HostReports;
import haizea.core.scheduling.repair.MaintenancePlanner;
import haizea.core.scheduling.repair.Recovery;
import haizea.core.scheduling.repair.Relocator;
import haizea.core.scheduling.reservation.PromisePlanners;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.scheduling.state.LeaseBook;
import haizea.core.scheduling.state.ShapeQueues;
import haizea.core.scheduling.state.WaitQueue;
import java.util.List;

/** Builds a scheduler's parts from the bottom layer up, and has each hear of the leases. It decides nothing. */
final class SchedulerWiring {
    final LeaseBook book;
    final EventLoop loop;
    final LeaseIntake intake;
    final LeaseUpdater updater;
    final Forecaster forecaster;
    final BestEffortScheduler bestEffort;
    final HostReports hostReports;
    final MaintenancePlanner maintenance;
    final Corrections corrections;
    final Recovery recovery;

    SchedulerWiring(Site site, SchedulerSettings settings, long now, LeaseListener listener) {
        SiteModel model = SiteModel.of(site, settings, now);
        Policies policies = settings.policies();
        Quotas quotas = new Quotas(policies, site, model.table(), model.overheads());
        WaitQueue queue = new WaitQueue(new ShapeQueues(model.gangs(), model.planner()), policies.order());
        book = new LeaseBook(model.table(), model.transfers(), quotas, queue, listener);

        bestEffort = new BestEffortScheduler(model, book, quotas);
        PromisePlanners promises = PromisePlanners.of(model, book);

        Relocator relocator = new Relocator(model, book, promises);
        Balancer balancer = new Balancer(settings, model.table(), book, model.overheads(), model.load(), model.hosts());
        hostReports = new HostReports(model, book, relocator, listener);
        maintenance = new MaintenancePlanner(model, book, promises, relocator);
        corrections = new Corrections(model.table(), book, model.hosts(), relocator, bestEffort);
        recovery = new Recovery(model, book, promises, listener);
        loop = new EventLoop(model, book, bestEffort, promises.deadlines(), relocator, balancer);

        Pricer pricer = new Pricer(policies.pricing(), model.overheads());
        AdmissionController admission = new AdmissionController(model, promises, pricer);
        intake = new LeaseIntake(book, admission, pricer, loop);
        updater = new LeaseUpdater(model, book, promises, admission);
        forecaster = new Forecaster(model, book, promises.preemptor(), admission, quotas);

        PlacementModule module = settings.placement().module();
        follow(settings.images().transferred(), model.caches());
        follow(!policies.order().equals(QueueOrder.FCFS), policies.order());
        follow(module.watchesLoad() || model.tasks().isInUse(), model.load(), module, model.tasks(), balancer);
    }

    private void follow(boolean areInUse, LeaseListener... parts) {
        if (areInUse) {
            book.followers().addAll(List.of(parts));
        }
    }
}
