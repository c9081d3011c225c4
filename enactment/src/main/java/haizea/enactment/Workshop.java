package haizea.enactment;

import haizea.formats.log.LogLevel;
import haizea.formats.text.InputException;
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
public record Workshop(
        Hypervisor hypervisor,
        Desk desk,
        Patience patience,
        InstantSource clock,
        LongSupplier millis,
        Executor workers,
        Executor inbox) {

    long now() {
        return millis.getAsLong();
    }

    long wallSeconds() {
        return clock.instant().getEpochSecond();
    }

    /** Logs it, and shows it with the lease. */
    void incident(Tenancy tenancy, String text) {
        desk.log(LogLevel.STATUS, "Lease #" + tenancy.id + ": " + text);
        tenancy.record(new Stored.Incident(wallSeconds(), text));
    }

    /** For what holds a lease up, which may be found again and again. */
    void incidentOnce(Tenancy tenancy, String text) {
        if (tenancy.toldReasons.add(text)) {
            incident(tenancy, text);
        }
    }

    static String describe(Throwable failure) {
        return failure instanceof IOException io
                ? InputException.describe(io)
                : failure instanceof InputException ? String.valueOf(failure.getMessage()) : failure.toString();
    }
}
