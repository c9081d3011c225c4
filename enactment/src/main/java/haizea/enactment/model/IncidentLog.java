package haizea.enactment.model;

import haizea.enactment.spi.SchedulerPort;
import haizea.formats.log.LogLevel;
import haizea.formats.text.ExplainedException;
import java.io.IOException;

/** Tells the operator what happens on the hosts, and a lease's owner what went wrong with it. */
public final class IncidentLog {
    private final SchedulerPort port;
    private final SupervisorClock clock;

    public IncidentLog(SchedulerPort port, SupervisorClock clock) {
        this.port = port;
        this.clock = clock;
    }

    /** For the server's log alone. Any thread may call this. */
    public void write(LogLevel level, String text) {
        port.log(level, text);
    }

    /** Logs it, and shows it with the lease. */
    public void incident(LeaseVms leaseVms, String text) {
        write(LogLevel.STATUS, "Lease #" + leaseVms.id + ": " + text);
        leaseVms.record(new Stored.Incident(clock.wallSeconds(), text));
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
