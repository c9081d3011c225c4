package example;

import haizea.config.options.Configuration;
import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.scheduling.Scheduler;

/** The engine as a library: a reservation suspends a best-effort lease. */
public final class Embedded {
    private Embedded() {}

    public static void main(String[] arguments) {
        Nodes four = Nodes.of(4, Capacity.of(100, 1024));
        Site site = new Site(four);
        Configuration config = Configuration.of("[scheduling]\npolicy-preemption: ar-preempts-be");
        Scheduler scheduler = new Scheduler(site, SchedulingOptions.settings(config, site), 0, (before, after, now) -> {
            if (after.stage() != before.stage()) {
                System.out.println(now + " s: lease " + after.id() + " is " + after.stage());
            }
        });

        scheduler.submit(LeaseRequest.of(1, Timing.bestEffort(0, 3600), four, true));
        scheduler.submit(LeaseRequest.of(2, Timing.reservation(0, 1800, 1800), four, false));
        scheduler.settle();
        while (scheduler.unfinishedCount() > 0) {
            scheduler.advanceTo(scheduler.nextEvent());
            scheduler.settle();
        }
    }
}
