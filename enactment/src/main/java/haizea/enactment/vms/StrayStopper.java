package haizea.enactment.vms;

import static haizea.slottable.Interval.NEVER;

import haizea.enactment.act.Actions;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.Timeouts;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.VmObservation;
import haizea.formats.log.LogLevel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stops the domains that bear our mark and that no lease can adopt. Each is asked first, and its disk stays. */
public final class StrayStopper {
    private static final long RETRY_MILLIS = 10_000;

    private static final class Stray {
        final long foundAt;
        long dueAt = Long.MIN_VALUE;
        String told = "";

        Stray(long foundAt) {
            this.foundAt = foundAt;
        }
    }

    private final Hypervisor hypervisor;
    private final Timeouts timeouts;
    private final SupervisorClock clock;
    private final IncidentLog log;
    private final HostPoller poller;
    private final Actions actions;
    private final Map<String, Stray> strays = new HashMap<>();

    public StrayStopper(
            Hypervisor hypervisor,
            Timeouts timeouts,
            SupervisorClock clock,
            IncidentLog log,
            HostPoller poller,
            Actions actions) {
        this.hypervisor = hypervisor;
        this.timeouts = timeouts;
        this.clock = clock;
        this.log = log;
        this.poller = poller;
        this.actions = actions;
    }

    public void stop(List<VmObservation> observations) {
        Map<String, Stray> earlier = Map.copyOf(strays);
        strays.clear();
        for (VmObservation seen : observations) {
            String key = seen.name() + " on " + seen.host();
            Stray stray = earlier.getOrDefault(key, new Stray(clock.millis()));
            strays.put(key, stray);
            if (seen.status() != VmObservation.Status.BUSY && clock.millis() >= stray.dueAt) {
                stop(seen, stray, key);
            }
        }
    }

    /** It is asked again and again, since a guest that is still booting does not listen. */
    private void stop(VmObservation seen, Stray stray, String key) {
        boolean force = seen.status() != VmObservation.Status.RUNNING
                || clock.millis() - stray.foundAt >= timeouts.unplannedShutdown();
        stray.dueAt = NEVER;
        actions.begin(
                force ? Actions.Kind.DESTROY : Actions.Kind.SHUT_DOWN,
                seen.host(),
                () -> hypervisor.stopStray(seen.name(), seen.host(), force),
                (failure, millis) -> {
                    String outcome = failure != null
                            ? "it cannot be stopped: " + IncidentLog.describe(failure)
                            : force
                                    ? "it was switched off; its disk is kept"
                                    : "it was asked to shut down; its disk is kept";
                    if (!outcome.equals(stray.told)) {
                        stray.told = outcome;
                        log.write(LogLevel.STATUS, "No lease has " + key + ", and " + outcome);
                    }
                    stray.dueAt = clock.millis() + RETRY_MILLIS;
                    poller.lookAgainAt(seen.host());
                });
    }
}
