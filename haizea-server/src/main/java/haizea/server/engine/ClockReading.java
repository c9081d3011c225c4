package haizea.server.engine;

/**
 * The system's clock, which may be set, and a monotonic one, read together.
 *
 * @param seconds since 1970
 */
public record ClockReading(long seconds, long monotonicMillis) {
    /** By how many seconds the system's clock was set forward since then, give or take one. */
    long stepSince(ClockReading earlier) {
        return seconds - earlier.seconds - (monotonicMillis - earlier.monotonicMillis) / 1000;
    }
}
