package haizea.core.accounting;

import haizea.core.lease.Site;
import haizea.core.scheduling.settings.SchedulerSettings;

/** Makes a probe for one run. */
public interface ProbeMaker {
    Probe create(Books books, Site site, SchedulerSettings settings);
}
