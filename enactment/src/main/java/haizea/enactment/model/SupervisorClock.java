package haizea.enactment.model;

import java.time.InstantSource;
import java.util.function.LongSupplier;

/** The two clocks that the supervisor reads: the system's, and one that never steps. */
public record SupervisorClock(InstantSource wall, LongSupplier steadyMillis) {
    /** For spans of time only. */
    public long millis() {
        return steadyMillis.getAsLong();
    }

    public long wallSeconds() {
        return wall.instant().getEpochSecond();
    }
}
