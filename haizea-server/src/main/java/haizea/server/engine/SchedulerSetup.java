package haizea.server.engine;

import haizea.config.options.Configuration;
import haizea.config.options.LimitOptions;
import haizea.config.options.SchedulingOptions;
import haizea.core.lease.Site;
import haizea.core.policy.AdmissionPolicy;
import haizea.core.policy.Limits;
import haizea.core.policy.Policies;
import haizea.core.policy.PricingPolicy;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.settings.SchedulerSettings;
import java.util.Optional;

/** Makes each scheduler's settings, with the latest limits and without failed plug-ins. The engine's thread. */
public final class SchedulerSetup {
    private Configuration config;
    private Limits limits;
    private boolean admits = true;

    public SchedulerSetup(Configuration config) {
        this.config = config;
        limits = LimitOptions.limits(config);
    }

    SchedulerSettings settings(Site site) {
        SchedulerSettings settings = SchedulingOptions.settings(config, site);
        Policies given = settings.policies();
        return settings.with(new Policies(
                admits
                        ? given.admission()
                        : request -> Optional.of("a plug-in of the server has failed; tell its operator"),
                given.preemption(),
                given.pricing(),
                given.order(),
                user -> limits.of(user)));
    }

    /** They hold for the running scheduler, and for all that follow it. */
    public void replaceLimits(Limits newLimits, Scheduler running) {
        limits = newLimits;
        running.limitsChanged();
    }

    /** Later schedulers do without the plug-in in this role. Returns what that means, for the log. */
    String turnOff(Class<?> role) {
        config = SchedulingOptions.withoutPlugin(config, role);
        // Their defaults would let in, free of charge, whatever the plug-in was there to stop.
        boolean guardsAdmission = role == AdmissionPolicy.class || role == PricingPolicy.class;
        admits &= !guardsAdmission;
        return guardsAdmission ? "new leases are rejected" : "the default takes its place";
    }
}
