package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Probe;
import haizea.core.accounting.ProbeMaker;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Site;
import haizea.core.scheduling.settings.SchedulerSettings;

/** The built-in probes. */
public enum ProbeKind implements ProbeMaker {
    LEASE,
    LEASE_EXTRAS,
    AR,
    IMMEDIATE,
    BEST_EFFORT,
    DEADLINE,
    CPU_UTILIZATION,
    DISK_USAGE,
    PRICE,
    LOAD_DEVIATION,
    MIGRATIONS,
    ENERGY,
    FAILURES,
    SCHEDULE;

    @Override
    public Probe create(Books books, Site site, SchedulerSettings settings) {
        return switch (this) {
            case LEASE -> new LeaseProbe(books);
            case LEASE_EXTRAS -> new LeaseExtrasProbe(books);
            case AR -> new AcceptanceProbe(books, LeaseType.ADVANCE_RESERVATION);
            case IMMEDIATE -> new AcceptanceProbe(books, LeaseType.IMMEDIATE);
            case BEST_EFFORT -> new BestEffortProbe(books);
            case CPU_UTILIZATION -> new CpuUtilizationProbe(books, site);
            case DEADLINE -> new DeadlineProbe(books);
            case DISK_USAGE -> new DiskUsageProbe(books, site, settings.images());
            case LOAD_DEVIATION -> new LoadDeviationProbe(books, site);
            case MIGRATIONS -> new MigrationsProbe(books);
            case ENERGY -> new EnergyProbe(books, site);
            case FAILURES -> new FailuresProbe(books);
            case PRICE -> new PriceProbe(books);
            case SCHEDULE -> new ScheduleProbe(books, site, settings);
        };
    }
}
