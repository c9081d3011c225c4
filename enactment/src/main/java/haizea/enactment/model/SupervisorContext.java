package haizea.enactment.model;

import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.log.LogLevel;
import haizea.formats.text.ExplainedException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * What the supervisor's parts share. Only the supervisor's thread uses it; the others post to its inbox.
 *
 * @param millis a clock that never steps
 * @param workers for whatever may block
 */
public record SupervisorContext(
        Hypervisor hypervisor,
        SchedulerPort port,
        Timeouts timeouts,
        InstantSource clock,
        LongSupplier millis,
        Executor workers,
        Executor inbox) {

    public long now() {
        return millis.getAsLong();
    }

    public long wallSeconds() {
        return clock.instant().getEpochSecond();
    }

    /** Logs it, and shows it with the lease. */
    public void incident(LeaseVms leaseVms, String text) {
        port.log(LogLevel.STATUS, "Lease #" + leaseVms.id + ": " + text);
        leaseVms.record(new Stored.Incident(wallSeconds(), text));
    }

    /** For what holds a lease up, which may be found again and again. */
    public void incidentOnce(LeaseVms leaseVms, String text) {
        if (leaseVms.toldReasons.add(text)) {
            incident(leaseVms, text);
        }
    }

    public static String describe(Throwable failure) {
        return failure instanceof IOException io
                ? ExplainedException.describe(io)
                : failure instanceof ExplainedException ? String.valueOf(failure.getMessage()) : failure.toString();
    }
}
